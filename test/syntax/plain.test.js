import { expect, it } from 'vitest';
import { plainCode } from '../../src/syntax/plain.ts';

it('leaves out white space and whole-line comments', () => {
  expect(plainCode('Shop.cs', 'class Shop {\r\n  // why\r\n  int fee = 1; // how\r\n}\r\n')).toBe(
    'class Shop { int fee = 1; // how }',
  );
});

it('keeps the lines of a data file', () => {
  expect(plainCode('test/data.txt', '# one\n// two\n')).toBe('# one // two');
});
