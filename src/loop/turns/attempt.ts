import type * as z from 'zod/mini';
import { answerSchema, readAnswer, reasonToStop } from '../../agents/answer.ts';
import { type Sections } from '../../agents/prompts.ts';
import type { Role } from '../../agents/types.ts';
import type { Tree } from '../../git/tree.ts';
import { bullets, clip } from '../../system/text.ts';
import { type AllowedEdits, forbiddenEdits, NOTHING } from '../barrier/allowed-edits.ts';
import { type Stripped, withOpenEdits } from '../barrier/strip.ts';
import { type AllowedCommand, placeCommands } from './commands.ts';
import { withOtherRepos } from './other-repos.ts';
import { blameTurn, Escalation, Rejection, Stopped } from '../rejection.ts';
import type { Repo, Run } from '../run.ts';
import type { Step } from '../state.ts';
import { takeTurn } from './turn.ts';

export interface Task {
  readonly role: Role;
  readonly sections: Sections;
  /** Further roles whose part it plays, and whose additions to the prompt it gets. */
  readonly standsFor?: readonly Role[];
  /** For a role that has no step. The default is the run's first. */
  readonly repo?: Repo;
  /** What the role sees in place of the step's last commit. It then has no history. */
  readonly stripped?: Stripped;
  readonly mayEdit?: AllowedEdits;
  readonly commands?: readonly AllowedCommand[];
  readonly schema?: object;
}

/** Where the tries at one task are counted. A step keeps its own, so that they outlast a kill. */
export interface Tries {
  tries: number;
  feedback?: string | undefined;
}

/** Gives a role one turn in its own checkout, and checks the diff. It throws a `Rejection` or an `Escalation`. */
export async function attempt(
  run: Run,
  step: Step | undefined,
  task: Task,
  { tries, feedback }: Tries,
): Promise<{ text: string; tree: Tree }> {
  const { role, stripped, schema, mayEdit = NOTHING, repo = run.repoOf(step) } = task;
  const head = step ? run.headOf(step) : repo.state.tip;
  const real = stripped?.real ?? (await repo.repository.treeOf(head));
  const write = mayEdit !== NOTHING;
  const contents = {
    tree: stripped?.tree ?? real,
    head: stripped ? undefined : head,
    needsDependencies: !!task.commands,
  };

  const work = await withOtherRepos(run, repo, step, (others) =>
    repo.checkouts.lend(contents, async (cwd, workspace) => {
      const commands = await placeCommands(task.commands ?? [], workspace);
      const sections = {
        ...task.sections,
        Repositories: others.description,
        'Commands that you may run': bullets(commands.described),
        'Why the last attempt was discarded': feedback,
      };
      return takeTurn(run, step, {
        role,
        prompt: repo.prompts.compose(role, sections, task.standsFor),
        cwd,
        permissions: { write, frozen: mayEdit.frozen, commands: commands.lines, folders: others.folders },
        env: { ...commands.env, ...others.env },
        schema,
        rejected: tries,
      });
    }),
  );

  const { text, failure } = work.value;
  if (failure) throw new Rejection(failure.kind, failure.message);
  const stop = reasonToStop(text);
  if (stop) throw new Stopped(role, run.redact(stop));
  if (!work.tree) throw new Rejection('forbidden-change', 'The checkout was left in a state that cannot be read.');
  if (work.committed) {
    throw new Rejection('own-commit', 'A commit was made. Only edit the files: tdd makes the commits.');
  }

  const edited = stripped ? withOpenEdits(stripped, work.tree) : work.tree;
  const forbidden = await forbiddenEdits(repo.judge, mayEdit, real, edited).catch(blameTurn);
  if (forbidden.length === 0) return { text, tree: work.tree };
  throw new Rejection('forbidden-change', `The ${role} may not change ${clip(forbidden.join(', '), 1000)}.`);
}

/** Tries `work` until it is not rejected, and escalates after the last try. */
export async function withRetries<T>(
  run: Run,
  step: Step | undefined,
  role: Role,
  work: (tries: Tries) => Promise<T>,
  tries: Tries = step ?? { tries: 0 },
): Promise<T> {
  for (;;) {
    try {
      return await work(tries);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      recordRejection(run, step, role, error, tries);
      if (tries.tries > run.policy.antiCheat.maxRetries) {
        throw new Escalation(`Every attempt of the ${role} was rejected. The last: ${run.redact(error.message)}`);
      }
    }
  }
}

export function recordRejection(
  run: Run,
  step: Step | undefined,
  role: Role,
  rejection: Rejection,
  tries: Tries,
): void {
  const { why: cause, rules } = rejection;
  // The output of a run that crashed has not been through the engine's redaction.
  const [message, detail] = [run.redact(rejection.message), run.redact(rejection.detail)];
  const attempt = (step ?? run.state).attempts[role] ?? 0;
  tries.tries += 1;
  const discarded = role === 'implementer' && rejection.discarded;
  tries.feedback =
    clip(detail, 20_000) + (discarded ? `\n\nThe discarded change was:\n\n${clip(discarded, 8000)}` : '');
  if (cause === 'gate') run.writeLog(step, 'runner', `${role}-${attempt}-rejected`, detail);
  run.save();
  run.emit('attempt_rejected', step, { role, attempt, cause, rules, message });
}

/** How to read the answer of a role that changes nothing. */
export interface Expected<T extends z.ZodMiniType> {
  /** Tells its JSON object from any other in the reply. */
  readonly key: string;
  readonly schema: T;
  /** What is wrong with an answer that fits the schema, if anything. */
  readonly problemIn?: (answer: z.output<T>) => string | undefined;
}

export function askFor<T extends z.ZodMiniType>(
  run: Run,
  step: Step | undefined,
  task: Pick<Task, 'role' | 'sections' | 'standsFor'>,
  { key, schema, problemIn }: Expected<T>,
): Promise<z.output<T>> {
  const ask = async (tries: Tries): Promise<z.output<T>> => {
    const { text } = await attempt(run, step, { ...task, schema: withStopKey(answerSchema(schema)) }, tries);
    const read = readAnswer(text, key, schema);
    if ('problem' in read) throw new Rejection('invalid-answer', read.problem);
    const problem = problemIn?.(read.value);
    if (problem !== undefined) throw new Rejection('invalid-answer', problem);
    return read.value;
  };
  // The reviewers of a step work at once, so each counts its own tries.
  return withRetries(run, step, task.role, ask, { tries: 0 });
}

function withStopKey(schema: { properties?: object }): object {
  const stop = { type: 'string', description: 'Only where the task is wrong or cannot be done: why.' };
  return { ...schema, properties: { ...schema.properties, stop } };
}
