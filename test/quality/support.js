const HEADER = "import assert from 'node:assert/strict';\nimport { mock, test } from 'node:test';\n";

/** A test file for `src/NAME.js`, with one test for each body. */
export function testFile(name, imported, ...bodies) {
  const tests = bodies.map((body, index) => `test('case ${index + 1}', async () => {\n${body}\n});\n`);
  return { [`test/${name}.test.js`]: `${HEADER}import ${imported} from '../src/${name}.js';\n${tests.join('')}` };
}

/** The severities of one rule's findings on a commit. */
export function severities(report, rule, sha) {
  return report.findings.filter((one) => one.rule === rule && one.commit === sha).map(({ severity }) => severity);
}
