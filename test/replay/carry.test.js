import { afterAll, expect, it } from 'vitest';
import { Repository } from '../../src/git/repository.ts';
import { carry } from '../../src/replay/selection.ts';
import { createRepo } from '../support/repo.js';

const repository = await Repository.open(createRepo().root);
afterAll(() => repository.close());

const USED = 'export function used(list) {\n  return list.map((item) => { never(item); }).length + size(list);\n}\n';
const IDLE = '\nexport function idle() {\n  never(0);\n}\n';
const MODULE = USED + IDLE;
const NEW = '\n/** Brand new. */\nexport const fresh = async (x) => x + 1;\n';
const NAMED = "import { used } from '../src/a.js';";

/** Whether the result of a test that ran all of MODULE but its calls of `never` holds once the module is `later`. */
async function holds(later, files = { 'test/a.test.js': NAMED }, earlier = MODULE) {
  const tree = (await repository.treeOf(null)).with(Object.entries({ 'src/a.js': earlier, ...files }));
  const unrun = [...earlier.matchAll(/\{\s+never\(\w+\);\s+\}/g)].map(({ 0: text, index }) => [
    index,
    index + text.length,
  ]);
  const ran = [
    [0, unrun[0][0]],
    [unrun[0][1], unrun[1][0]],
    [unrun[1][1], earlier.length],
  ];
  const result = {
    files: [{ file: 'test/a.test.js', tests: [{ name: ['a'], status: 'passed' }] }],
    trace: { loads: ['src/a.js', ...Object.keys(files)], reads: [], lists: [], beyond: 'nothing' },
    coverage: { 'src/a.js': { ran, unrun } },
  };
  const project = { runner: 'node-test', dir: '.', settings: { args: [], nodeArgs: [], env: {}, before: [] } };
  return (await carry(result, project, tree, tree.with([['src/a.js', later]]))) !== undefined;
}

it.each([
  ['a function that it never entered changes', MODULE.replace('never(0)', 'other(() => 1)'), true],
  ['a callback that it never entered changes', MODULE.replace('never(item)', 'other(item)'), true],
  ['a function is added', USED + NEW + IDLE, true],
  ['a function that it never entered is deleted', USED, true],
  ['a function that it entered changes', MODULE.replace('.length', '.length + 1'), false],
  ['a signature changes', MODULE.replace('idle()', 'idle(x = 1)'), false],
  ['a statement is added', `${MODULE}\nidle();\n`, false],
  ['a constant is added by calling a function', `${MODULE}\nconst fresh = (() => 1)();\n`, false],
  ['a new function takes a name that the module uses', `${MODULE}\nfunction size() {}\n`, false],
  ['the module no longer parses', MODULE.replace('never(0)', 'never(0'), false],
])('when %s', async (_, later, expected) => {
  expect(await holds(later)).toBe(expected);
});

it.each([
  ["import * as a from '../src/a.js';", false],
  [`${NAMED}\nawait import(name);`, false],
  [`${NAMED}\nvi.mock('../src/a');`, false],
  [`${NAMED}\nimport * as any from '@/alias';`, false],
  [`${NAMED}\nexpect(typeof fresh)`, false],
  ["import * as all from '../src/index.js';", false],
  ["import { used } from '../src/index.js';", true],
  [`${NAMED}\nimport * as fs from 'node:fs';\nimport * as b from '../src/b.js';`, true],
])('a new function, for the test %j', async (test, expected) => {
  const files = {
    'test/a.test.js': test,
    'src/b.js': '',
    ...(test.includes('index') && { 'src/index.js': "export * from './a.js';" }),
  };
  expect(await holds(MODULE + NEW, files)).toBe(expected);
});

const COMMON = MODULE.replaceAll(/export function (\w+)/g, 'exports.$1 = function ');
const LISTED = `${MODULE.replaceAll('export ', '')}\nmodule.exports = { used, idle };\n`;
const PICKED = "const { used } = require('../src/a');";
const ASSIGNED = '\nexports.fresh = () => 1;\n';
const DECLARED = '\nfunction fresh() {}\n';

it.each([
  [PICKED, true],
  ["const a = require('../src/a');\nit('a', () => a.used([])); // a", true],
  ["require('../src/a').used([]);\nconst express = require('express');\nexpress();", true],
  [NAMED, true],
  ["const a = require('../src/a');\nObject.keys(a);", false],
  ["const a = require('../src/a');\nconst b = { ...a };", false],
  ["const a = require('../src/a');\n`it's ${a[name]}, isn't it`;", false],
  ["const a = require('../src/a');\na.hasOwnProperty(name);", false],
  ["const { used, ...rest } = require('../src/a');", false],
  ["import a from '../src/a.js';", false],
  [`${PICKED}\nrewire('../src/a');`, false],
  [`${PICKED}\njest.mock('../src/a');`, false],
])('a new CommonJS export, for the test %j', async (test, expected) => {
  expect(await holds(COMMON + ASSIGNED, { 'test/a.test.js': test }, COMMON)).toBe(expected);
});

const withEntry = (text) => text.replace('idle }', 'idle, fresh }') + DECLARED;
it.each([
  ['in `module.exports`', LISTED, withEntry, true],
  ['in `export { }`', LISTED.replace('module.exports =', 'export'), withEntry, true],
  ['by an assignment', COMMON, (text) => `${text}${DECLARED}exports.fresh = fresh;\n`, true],
  ['in a default object', LISTED.replace('module.exports =', 'export default'), withEntry, false],
  ['in an object that the module keeps', `let all;\n${LISTED.replace('module.', 'all =\nmodule.')}`, withEntry, false],
  ['beside code that lists the exports', `${COMMON}\nregister(exports);\n`, (text) => text + ASSIGNED, false],
])('a new function that is exported %s', async (_, earlier, edit, expected) => {
  expect(await holds(edit(earlier), { 'test/a.test.js': NAMED }, earlier)).toBe(expected);
});

it.each([
  ['declare global { interface Array<T> { last(): T } }\nexport {};', ['typescript'], false],
  ['declare const version: string;', ['typescript'], false],
  ['export const other = 2;', ['typescript'], true],
  ['declare const version: string;', ['@swc/core'], true],
])('under Jest, a file that no test imports becomes %j, with %j loaded', async (text, packages, expected) => {
  const tree = (await repository.treeOf(null)).with([['src/other.ts', 'export const other = 1;']]);
  const result = {
    files: [{ file: 'a.test.ts', tests: [{ name: ['a'], status: 'passed' }] }],
    trace: { loads: ['a.test.ts'], reads: [], lists: [], packages, beyond: 'nothing' },
  };
  const project = { runner: 'jest', dir: '.', settings: { args: [], nodeArgs: [], env: {}, before: [] } };
  expect((await carry(result, project, tree, tree.with([['src/other.ts', text]]))) !== undefined).toBe(expected);
});
