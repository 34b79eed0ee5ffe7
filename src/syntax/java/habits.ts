import type { Habits } from '../habits.ts';

const JAVA = /\.java$/;

export const habits: Habits = {
  resolve(from, _file, tree) {
    // A static import, or that of a nested class, goes on past the name of the file.
    const parts = from.split('.');
    const top = parts.findIndex((part) => /^[A-Z]/.test(part));
    const ending = `/${parts.slice(0, top + 1).join('/')}.java`;
    return top < 0 ? [] : tree.find(JAVA).filter((file) => `/${file}`.endsWith(ending));
  },
  runnerModules: /^(org\.(junit|testng|mockito|assertj|opentest4j)|junit)\./,
  phrases: {
    mock: ['mock|spy|mockStatic (', '. thenReturn|thenAnswer|willReturn (', '@ Mock|MockBean|MockitoBean'],
    private: ['setAccessible ( true', 'ReflectionTestUtils|Whitebox . *'],
    'runner-state': [
      'getProperty|getenv|getBoolean ( "surefire.*"|"org.gradle.test*"|"junit.*"',
      'forName|startsWith|contains ( "org.junit*"|"junit"|"surefire"|"org.testng*"',
    ],
    file: ['new File|FileReader|FileInputStream (', 'Path|Paths . of|get ('],
  },
  mockChecks: ['. called', '. verifyNoInteractions|verifyNoMoreInteractions'],
  cases: [
    { type: 'if_statement', when: 'condition', gives: 'consequence' },
    { type: 'ternary_expression', when: 'condition', gives: 'consequence' },
    { type: 'switch_rule', when: 0 },
    { type: 'switch_block_statement_group', when: 0 },
  ],
};
