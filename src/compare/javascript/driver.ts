import path from 'node:path';
import { belongsToTests } from '../../model/paths.ts';
import { outline } from '../../syntax/index.ts';
import { unique } from '../../system/collections.ts';
import type { HostFile, Probe } from '../adapter.ts';
import { filesOf } from '../places.ts';
import type { Job } from '../values.ts';
import { scriptAt } from './imports.ts';
import { withRuntime } from './instrument.ts';

/** A test file that loads the source as the project's tests do, but with none of their mocks, and answers the job. */
export async function driver({ tree, project, session }: Probe, job: Job, host: HostFile): Promise<string> {
  const folder = path.posix.dirname(host.file);
  // Modules that import each other may load only in the order in which the tests load them.
  const imports = (await outline(host.file, host.text))?.imports ?? [];
  const imported = imports
    .flatMap(({ from }) => scriptAt(from, host.file, tree) ?? [])
    .filter((one) => !belongsToTests(one));
  const files = unique([...imported, ...filesOf(job)]).filter((file) => tree.has(file));
  const loaders = files.map(
    (file) => `[${waysToLoad(`./${path.posix.relative(folder, file)}`, project.runner).join()}]`,
  );
  const answer = `__tdd().answer(${JSON.stringify(JSON.stringify(job))}, [${loaders.join()}])`;
  const environment = host.text.match(/@(?:vitest|jest)-environment +\S+/)?.[0] ?? '';
  return `/** ${environment} */\n${withRuntime(asTest(answer, project.runner, host), session)}`;
}

function asTest(answer: string, runner: string, host: HostFile): string {
  if (runner === 'vitest') return `await ${answer};\nexport {};`;
  if (runner === 'jest') return `test('compare', () => ${answer}, 600000);`;
  if (runner === 'mocha') return `it.only('compare', () => ${answer}).timeout(0);`;
  if (runner === 'ava') {
    const load = /\brequire\(['"]ava['"]\)/.test(host.text) ? "const test = require('ava')" : "import test from 'ava'";
    return `${load};\ntest('compare', (t) => ${answer}.then(() => t.pass()));`;
  }
  // A timer that a module starts would keep the process alive.
  return runner === 'node-test' ? `${answer}.finally(() => process.exit());` : `${answer};`;
}

function waysToLoad(specifier: string, runner: string): string[] {
  // Vitest's `require` would skip its transforms.
  if (runner === 'vitest') return [`() => import(${JSON.stringify(specifier)})`];
  const compiled = specifier.replace(/\.([cm]?)tsx?$/, '.$1js');
  return unique([specifier, compiled]).flatMap((one) => {
    const ways = [`() => import(${JSON.stringify(one)})`, `() => require(${JSON.stringify(one)})`];
    return runner === 'jest' ? ways.toReversed() : ways;
  });
}
