import fs from 'node:fs';
import path from 'node:path';
import { digest } from '../system/digest.ts';
import { TddError } from '../system/errors.ts';
import { readExactInput } from '../system/input.ts';
import { parsePlan, type PlannedStep } from '../config/plan.ts';
import { titleOf, titleOfPlan } from './messages.ts';

/** The ways into `tdd run`. Paths are as the person typed them. */
export interface RequestFlags {
  text?: string | undefined;
  spec?: string | undefined;
  plan?: string | undefined;
  tests?: readonly string[] | undefined;
  cover?: readonly string[] | undefined;
}

export type Request = { id: string; title: string } & (
  | { mode: 'spec'; spec: string }
  | { mode: 'plan'; steps: PlannedStep[] }
  | { mode: 'tests' | 'cover'; /** From the root of the repository. */ paths: string[] }
);

/** What was asked for, read and checked. Undefined where nothing was. */
export async function readRequest(flags: RequestFlags, root: string): Promise<Request | undefined> {
  const { text, spec, plan, tests, cover } = flags;
  if ([text, spec, plan, tests, cover].filter((one) => one !== undefined).length > 1) {
    throw new TddError(
      'More than one way in was given.',
      'Give one of: a specification, --spec, --plan, --tests, --cover.',
    );
  }
  if (plan !== undefined) {
    const { steps } = parsePlan(await readExactInput(plan, '--plan'), plan);
    return { mode: 'plan', steps, id: digest(steps), title: titleOfPlan(steps) };
  }
  const given = tests ?? cover;
  if (given) {
    const [mode, paths] = [tests ? 'tests' : 'cover', given.map((one) => insideRepository(one, root))] as const;
    const name = path.posix.basename(paths[0] || 'all').replace(/(?<=.)\..*/, '');
    return { mode, paths, id: digest(mode, paths), title: `${tests ? 'Implement' : 'Cover'} ${name}` };
  }
  // Node puts this character in place of each byte of an argument that is not UTF-8.
  if (text?.includes('\ufffd')) {
    throw new TddError('The specification is not UTF-8 text.', 'Save it in a file as UTF-8, and give that to --spec.');
  }
  const file = text === '-' ? text : spec;
  const words = (file === undefined ? text : await readExactInput(file, '--spec'))?.replaceAll('\r\n', '\n').trim();
  if (words === undefined) return undefined;
  if (words === '')
    throw new TddError('The specification is empty.', 'Say what to build, as in `tdd run "add rate limiting"`.');
  return { mode: 'spec', spec: words, id: digest(words), title: titleOf(words) };
}

function insideRepository(given: string, root: string): string {
  if (!fs.existsSync(given))
    throw new TddError(`${given} does not exist.`, 'Give a file or a folder in this repository.');
  const inside = path.relative(root, fs.realpathSync.native(given)).split(path.sep).join('/');
  if (!/^\.\.(\/|$)/.test(inside)) return inside;
  throw new TddError(`${given} is outside the repository.`, 'Give a file or a folder in this repository.');
}
