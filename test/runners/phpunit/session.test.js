import { describe, expect, it } from 'vitest';
import { runner } from '../../../src/runners/phpunit/runner.ts';
import { needs } from '../../support/toolchains.js';
import { openSuite } from '../cold/support.js';

const file = (name, body, parent = '\\PHPUnit\\Framework\\TestCase') =>
  `<?php\nnamespace Shop;\nclass ${name} extends ${parent} {\n${body}\n}\n`;

describe.runIf(needs('phpunit'))('PHPUnit', () => {
  it('runs the other files apart from those that do not load or that end the process', async () => {
    const suite = await openSuite(runner, {
      'tests/ATest.php': file(
        'ATest',
        `/** @dataProvider rows */
        function testRow($a) { $this->assertSame(1, $a); }
        static function rows() { return [[1], 'two' => [2]]; }
        /** @dataProvider lacking */
        function testLacks($a) {}
        static function lacking() { return [[Nowhere::ONE]]; }
        function testRisks() {}`,
      ),
      'tests/BTest.php': file('BTest', '', 'Nowhere'),
      'tests/CTest.php': file('CTest', 'function testOpen() {'),
      'tests/DTest.php': file('DTest', 'function testLeaves() { exit(0); }'),
    });
    expect(await suite.run()).toEqual({
      'tests/ATest.php': [
        'ATest > testRow with data set "two": assertion',
        'ATest > testRow with data set #0: passed',
        'ATest > testLacks: missing',
        'ATest > testRisks: passed',
      ],
      'tests/BTest.php': ['file: missing'],
      'tests/CTest.php': ['file: syntax'],
      'tests/DTest.php': ['file: exception'],
    });
    await expect(suite.run({ 'phpunit.xml': '<phpunit' })).rejects.toThrow('phpunit stopped without a report');
  });
});
