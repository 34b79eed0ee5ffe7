import path from 'node:path';
import type { Adapter, Edit, Instrumented, Wrap } from '../adapter.ts';
import { filesOf } from '../places.ts';
import { applyWraps } from '../wraps.ts';
import { spelling } from './spelling.ts';
import { isInert, readStructure } from './structure.ts';

/** The runtime goes into the probe's tree, as a package that is named after the session. */
const FOLDER = '.tdd-compare';
const RUNTIME = import.meta.glob<string>('./runtime/*.py', { eager: true, query: '?raw', import: 'default' });

export const adapter: Adapter = {
  language: 'python',
  sharesPrivateNames: true,
  read: readStructure,
  spelling,

  async record({ files, session }) {
    const recording = (source: Instrumented): Edit => {
      const wanted = asPython(Object.fromEntries(source.roots.map(({ name, isWanted }) => [name, isWanted])));
      return withRuntime(source, `_tdd.track(${JSON.stringify(source.file)}, globals(), ${wanted})`, session);
    };
    return [...runtimeFiles(session), ...files.map(recording)];
  },

  async answer({ files, session }, job, host) {
    const answering = (source: Instrumented): Edit =>
      withRuntime(source, `_tdd.expose(${JSON.stringify(source.file)}, globals())`, session);
    // The job is answered while the file is collected, which every runner does alike.
    const driver = `${preamble(host.file, session)}_tdd.answer(${asPython({ ...job, files: filesOf(job) })})\n`;
    const emptied = host.neighbours.map((file): Edit => [file, '']);
    return [...runtimeFiles(session), ...emptied, ...files.map(answering), [host.file, driver]];
  },
};

function runtimeFiles(session: string): Edit[] {
  return Object.entries(RUNTIME).map(([file, text]) => [`${FOLDER}/${session}/${path.posix.basename(file)}`, text]);
}

function withRuntime(source: Instrumented, ending: string, session: string): Edit {
  const { file, text, syntax, marks } = source;
  // Only a docstring may come before an import from `__future__`.
  const first = syntax.parts.find((one) => !isInert(one) && one.type !== 'future_import_statement');
  if (!first) return [file, text];
  const start: Wrap = { span: first.span, open: preamble(file, session) };
  return [file, `${applyWraps(text, [start, ...marks])}\n${ending}\n`];
}

function preamble(file: string, session: string): string {
  const folder = JSON.stringify(path.posix.relative(file, FOLDER));
  const place = `__import__("os").path.abspath(__file__ + "/" + ${folder})`;
  return `__import__("sys").path.append(${place})\nimport ${session} as _tdd\n`;
}

/** A string of JSON is also a string of Python. */
function asPython(data: unknown): string {
  return `__import__("json").loads(${JSON.stringify(JSON.stringify(data))})`;
}
