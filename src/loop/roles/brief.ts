import { builtIn, type Sections } from '../../agents/prompts.ts';
import type { PlannedStep } from '../../config/plan.ts';
import { patchOf } from '../../git/branches.ts';
import type { Guarded } from '../../quality/map/guards.ts';
import { bullets, clip } from '../../system/text.ts';
import { patchBetween } from '../changes.ts';
import { earlierNotes } from '../notes.ts';
import { dependenciesOf } from '../turns/other-repos.ts';
import type { Run } from '../run.ts';
import type { Step } from '../state.ts';

export const PATCH_LIMIT = 60_000;
const CONTEXT_LIMIT = 20_000;
const GUARDS_SHOWN = 8;

/** What every role of a step is told. It holds nothing that one of those roles answered. */
export async function briefOf(run: Run, step: Step): Promise<Sections> {
  const hasApp = run.repoOf(step).judge.policy.app !== undefined;
  return {
    'The step': contractOf(step),
    'End-to-end tests': step.testLayer === 'e2e' && hasApp ? builtIn('e2e') : undefined,
    'Finished steps that this one builds on': await describeDependencies(run, step),
    Design: run.state.design,
    'Notes on the repository': run.state.research ?? earlierNotes(run),
  };
}

/** For a role that must know where the step ends and the next begins. */
export function wholeFeature({ state }: Run, step?: Step): Sections {
  const describe = (other: Step): string => `${other.status === 'done' ? '(done)' : '(to come)'} ${contractOf(other)}`;
  const others = state.steps.filter((other) => other !== step).map(describe);
  return {
    Specification: state.spec && clip(state.spec, CONTEXT_LIMIT),
    [step ? 'The other steps' : 'The steps']: clip(others.join('\n\n'), CONTEXT_LIMIT),
  };
}

/** All that the step has changed so far. With `heldOut: false`, its held-out tests are left out. */
export async function diffOf(run: Run, step: Step, { heldOut = true } = {}): Promise<string> {
  const { repository } = run.repoOf(step);
  const hidden = heldOut ? [] : Object.keys(step.heldOut);
  if (hidden.length === 0) return clip(await patchOf(repository, run.startOf(step), run.headOf(step)), PATCH_LIMIT);
  const [before, after] = await Promise.all([run.startTreeOf(step), run.treeOf(step)]);
  return clip(await patchBetween(before, after.withFrom(before, hidden)), PATCH_LIMIT);
}

export function findingsOf({ findings }: Pick<Step, 'findings'>): string {
  return bullets(findings.map(({ kind, message }) => `${kind}: ${message}`));
}

/** A source file, and the test files that a change to it can break. */
export function describeGuarded({ file, guards }: Guarded): string {
  const tests = guards.flatMap(({ unit }) => unit.files.map((test) => test.file));
  const more = tests.length > GUARDS_SHOWN ? `, and ${tests.length - GUARDS_SHOWN} more` : '';
  return `${file}: ${tests.slice(0, GUARDS_SHOWN).join(', ') || 'none'}${more}`;
}

export function contractOf(step: PlannedStep): string {
  const facts = {
    Repository: step.repo,
    'Test layer': step.testLayer,
    'Test files': step.testFiles.join(', '),
    'Implementation files': step.implementationFiles.join(', '),
    'Required test titles': step.testTitles.map((title) => JSON.stringify(title)).join(', '),
  };
  const lines = Object.entries(facts).flatMap(([label, value]) => (value ? `${label}: ${value}` : []));
  return [`${step.id}: ${step.title}`, step.context, lines.join('\n')].filter(Boolean).join('\n\n');
}

/** Their work is in the checkout already, unless it went to another repository. Then its diff is shown too. */
async function describeDependencies(run: Run, step: Step): Promise<string> {
  const described = dependenciesOf(run, step).map(async (other) => {
    const isElsewhere = run.repoOf(other) !== run.repoOf(step);
    return isElsewhere ? `${contractOf(other)}\n\n${await diffOf(run, other)}` : contractOf(other);
  });
  return clip((await Promise.all(described)).join('\n\n'), CONTEXT_LIMIT);
}
