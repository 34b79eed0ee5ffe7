import assert from 'node:assert';
import { CacheEntry } from '../../../src/replay/cache.ts';
import { Hangs } from '../../../src/replay/hangs.ts';
import { gather } from '../../../src/replay/outcomes.ts';

const PROJECT = { runner: 'node-test', dir: '.', settings: {} };

/** The function that a module of the generated shop exports. */
export async function load(tree, file) {
  const text = await tree.text(file);
  return new Function(`return (\n${text.replace('export ', '')})`)();
}

/** An engine that runs the generated shop's tests in this process. It has no coverage. */
export function fakeReplay() {
  const testFiles = (tree) => tree.paths('test');
  return {
    hangs: new Hangs(),
    timeoutSeconds: 600,
    watch() {},
    projects: async () => [PROJECT],
    listings: async (tree) => [
      { project: PROJECT, harness: [], units: testFiles(tree).map((id) => ({ id, files: [id] })) },
    ],
    cacheEntry: async () => new CacheEntry([]),
    async outcomes(tree, { files = testFiles(tree) } = {}) {
      const wanted = testFiles(tree).filter((file) => [...files].includes(file));
      return gather(tree, await Promise.all(wanted.map((file) => runFile(tree, file))));
    },
  };
}

async function runFile(tree, file) {
  const name = /(\w+)\.test/.exec(file)[1];
  const source = `src/${name}.js`;
  const tests = [];
  const test = (title, body) => {
    try {
      body();
      tests.push({ name: [title], status: 'passed' });
    } catch ({ code, message }) {
      tests.push({
        name: [title],
        status: 'failed',
        failure: { kind: code === 'ERR_ASSERTION' ? 'assertion' : 'exception', message },
      });
    }
  };
  test.skip = (title) => tests.push({ name: [title], status: 'skipped' });
  const code = (await tree.text(file)).replaceAll(/^import .*$/gm, '');
  new Function('test', 'assert', name, code)(test, assert, await load(tree, source));
  const trace = { loads: [file, source], reads: [], lists: [], beyond: 'nothing' };
  return { project: PROJECT, unit: file, files: [{ file, tests }], trace, milliseconds: 1 };
}

/** A comparison that tries every small number. */
export async function fakeCompare(_, { before, after, files }) {
  const differences = [];
  for (const file of files) {
    const [earlier, later] = await Promise.all([load(before, file), load(after, file)]);
    const input = Array.from({ length: 12 }, (__, n) => n).find((n) => earlier(n) !== later(n));
    if (input === undefined) continue;
    const answers = { before: `gave ${earlier(input)}`, after: `gives ${later(input)}` };
    differences.push({ file, name: later.name, call: `${later.name}(${input})`, ...answers });
  }
  return { differences, notCompared: [], ran: {}, calls: 12 };
}
