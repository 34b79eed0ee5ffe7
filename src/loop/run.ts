import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import pLimit from 'p-limit';
import type { Policy } from '../config/schema.ts';
import type { Repository } from '../git/repository.ts';
import type { Tree } from '../git/tree.ts';
import { deleteRefs, setRef } from '../git/write.ts';
import { digest } from '../system/digest.ts';
import { slug } from '../system/names.ts';
import type { Events, LoopEvent } from './events.ts';
import { appendToSessionLog } from './own-files.ts';
import type { RepoTools, Session } from './session.ts';
import { hasResult, type Log, type RepoState, saveState, type State, type Step } from './state.ts';

/** One repository of a run. */
export interface Repo extends RepoTools {
  readonly state: RepoState;
}

/** One run: its state, and all that it writes outside the result branches. */
export class Run {
  readonly session: Session;
  readonly state: State;
  readonly repos: readonly Repo[];
  /** The repository that keeps the logs, and that the roles of the whole run work in. */
  readonly first: Repo;
  /** How the run works. The tests of each repository are judged by that repository's own policy. */
  readonly policy: Policy;
  readonly started = Date.now();
  /** Steps land one at a time. */
  readonly oneAtATime = pLimit(1);
  /** Aborted, with the error, when no further turn may start. */
  readonly halt = new AbortController();
  private readonly background: Promise<unknown>[] = [];

  constructor(session: Session, state: State) {
    const withTools = (repo: RepoState): Repo => ({ ...session.toolsOf(repo), state: repo });
    const [first, ...others] = state.repos;
    this.session = session;
    this.state = state;
    this.first = withTools(first);
    this.repos = [this.first, ...others.map(withTools)];
    this.policy = this.first.judge.policy;
  }

  repoOf(step: Step | undefined): Repo {
    return this.repos.find(({ state }) => state.name === step?.repo) ?? this.first;
  }

  changedRepos(): Repo[] {
    return this.repos.filter(({ state }) => hasResult(state));
  }

  stepsIn(repo: Repo): Step[] {
    return this.state.steps.filter((step) => this.repoOf(step) === repo);
  }

  /** The commit that the step's work began on. */
  startOf(step: Step): string {
    return step.start ?? this.repoOf(step).state.tip;
  }

  headOf(step: Step): string {
    return step.commits.at(-1)?.sha ?? this.startOf(step);
  }

  startTreeOf(step: Step): Promise<Tree> {
    return this.repoOf(step).repository.treeOf(this.startOf(step));
  }

  treeOf(step: Step): Promise<Tree> {
    return this.repoOf(step).repository.treeOf(this.headOf(step));
  }

  /** `tdd watch` saves nothing: it would overwrite the state of a run that awaits `--resume`. */
  save(): void {
    if (this.state.mode !== 'watch') saveState(this.session.home, this.state);
  }

  emit<Name extends keyof Events>(event: Name, step: Step | undefined, fields: Events[Name]): void {
    const stamp = { at: new Date().toISOString(), run: this.state.id, step: step?.id, repo: step?.repo };
    const line = { event, ...stamp, ...fields } as LoopEvent;
    if (this.session.logsEvents) appendToSessionLog(this.session.home, line);
    this.session.observe(line, this.state);
  }

  skip(stage: string, reason: string, step?: Step): void {
    const name = step ? `${stage} of ${step.id}` : stage;
    if (this.state.skipped[name] === reason) return;
    this.state.skipped[name] = reason;
    this.emit('stage_skipped', step, { stage, reason });
  }

  /** The absolute folder for the logs of a step, or of the roles that work on the whole run. */
  logFolder(step: Step | undefined): string {
    const name = step ? `${this.state.steps.indexOf(step) + 1}-${slug(step.id)}` : 'run';
    const folder = path.join(this.first.repository.gitDir, 'tdd', 'runs', this.state.id, name);
    fs.mkdirSync(folder, { recursive: true });
    return folder;
  }

  /** Takes out of a text the secrets that any of the repositories lends to its tests. */
  redact(text: string): string {
    return this.repos.reduce((rest, { redact }) => redact(rest), text);
  }

  /** Writes a log, and returns its path from the folder of the state file. */
  writeLog(step: Step | undefined, layer: Log['layer'], name: string, text: string): string {
    const file = path.join(this.logFolder(step), `${layer}-${name}.log`);
    fs.writeFileSync(file, this.redact(stripVTControlCharacters(text)));
    return this.recordLog(step, layer, file);
  }

  recordLog(step: Step | undefined, layer: Log['layer'], absolute: string): string {
    const file = path.relative(this.session.home, absolute);
    const { logs } = step ?? this.state;
    if (!logs.some((log) => log.file === file)) logs.push({ layer, file });
    return file;
  }

  /**
   * Warms the judge's cache while agents work. An error is ignored here, since it is thrown again when the result is
   * needed.
   */
  inBackground(work: Promise<unknown>): void {
    this.background.push(work.catch(() => undefined));
  }

  async finishBackground(): Promise<void> {
    await Promise.all(this.background.splice(0));
  }

  /** Keeps a commit reachable, so that a `git gc` before a resume cannot take it. */
  keep({ repository }: Repo, sha: string): Promise<void> {
    return setRef(repository, `${refsOf(this.state)}/${digest(sha)}`, sha);
  }
}

/** Lets go of the commits that a run kept. Those of finished steps are on its branch. */
export function releaseCommits(repository: Repository, state: State): Promise<void> {
  return deleteRefs(repository, refsOf(state));
}

function refsOf({ id }: State): string {
  return `refs/tdd/${id}`;
}
