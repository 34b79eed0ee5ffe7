import { createRepo, NODE_PROJECT } from './repo.js';

export const spec = (title, body, imports = "import { fee } from '../src/fee.js';") =>
  `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n${imports}\n\ntest('${title}', async () => {\n  ${body}\n});\n`;

export const fee = (body) => ({ 'src/fee.js': `export function fee(hours) {\n  return ${body};\n}\n` });

/** The files of a node:test project with one function and one passing test. */
export const SHOP = {
  ...NODE_PROJECT,
  ...fee('hours * 2'),
  'test/fee.test.js': spec('charges', 'assert.equal(fee(3), 6);'),
};

/** A node:test project on the branch `work`, with one honest cycle. `files` are added to its base. */
export function shopWithCycle(files = {}, initArgs = []) {
  const repo = createRepo({ ...SHOP, ...files }, initArgs).branch();
  repo.commit('test: add failing spec for the cap', { 'test/cap.test.js': spec('caps', 'assert.equal(fee(9), 12);') });
  repo.commit('feat: cap the fee', fee('Math.min(hours * 2, 12)'));
  return repo;
}
