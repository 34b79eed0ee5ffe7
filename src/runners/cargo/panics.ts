import path from 'node:path';
import { clip } from '../../system/text.ts';
import type { Failure } from '../result-types.ts';
import type { Cargo } from './cargo.ts';
import { kindOfError } from './diagnostics.ts';

const PANIC = /^thread '.*?'(?: \(\d+\))? panicked at (.+):(\d+):\d+:\n/gm;
const COMPILE_ERROR = /^error(?:\[(E\d+)\])?: (.*)/m;
const ASSERTION =
  /^assertion\b|did not panic as expected|panic did not contain|Test compiled successfully|snapshot assertion/m;
const NOISE = /^(note: run with `RUST_BACKTRACE.*|stack backtrace:|Test executable failed.*|stderr:)$/gm;
const LIMIT = 4000;

/** Why a test failed, from what it wrote. */
export async function testFailure(output: string, { project, workspace }: Cargo): Promise<Failure> {
  const { root, tree } = workspace;
  const tidy = (text: string): string => clip(text.replaceAll(NOISE, '').replaceAll(`${root}/`, '').trim(), LIMIT);
  const [headline, code, words = ''] =
    (output.includes("Couldn't compile the test") && COMPILE_ERROR.exec(output)) || [];
  if (headline) return { kind: kindOfError(code, words), message: headline, detail: tidy(output) };

  const panic = [...output.matchAll(PANIC)].at(-1);
  const message = tidy(output.slice(panic ? panic.index + panic[0].length : 0)) || 'The test failed without a message.';
  const file = panic && path.relative(root, path.resolve(root, project.dir, panic[1] ?? ''));
  const line = Number(panic?.[2]);
  const source = file === undefined ? undefined : (await tree.text(file))?.split('\n')[line - 1];
  // An `assert!` with a message of its own prints nothing else.
  const isAssertion =
    ASSERTION.test(message) || (/^\s*(\w+::)*\w*assert\w*!/.test(source ?? '') && !message.startsWith('called `'));
  return { kind: isAssertion ? 'assertion' : 'exception', message, ...(source !== undefined && { file, line }) };
}
