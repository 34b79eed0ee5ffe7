import type { Verdict } from '../model/report.ts';
import type { FailureKind, Role } from '../agents/types.ts';

/** At the root of the repository. Runs append to it. */
export const SESSION_LOG = 'tdd-session.jsonl';

/** Why a turn's work was discarded. */
export type Cause = FailureKind | 'invalid-answer' | 'no-change' | 'own-commit' | 'forbidden-change' | 'gate';

/** Who must act: `behaviour` needs a new red, `test` a stronger test, `design` the refactorer. */
export const FINDING_KINDS = ['behaviour', 'test', 'design'] as const;

export interface ReviewFinding {
  kind: (typeof FINDING_KINDS)[number];
  message: string;
}

export interface Review {
  approved: boolean;
  findings: ReviewFinding[];
}

interface VerifiedCommit {
  commit: string;
  subject: string;
  tests: string[];
}

interface Attempt {
  role: Role;
  attempt: number;
}

/** The fields of each event, besides those that every event has. */
export interface Events {
  /** `uncommitted` counts the working tree's files that differ from `base`, and that the run does not see. */
  run_started: { mode: string; base: string; agent: string; uncommitted?: number };
  /** Under `tdd watch`: what a person's commits call for. */
  commit_seen: { branch: string; commit: string; reaction: string };
  run_resumed: { branch: string };
  design_written: { summary: string; questions: string[] };
  plan_accepted: { steps: string[]; branch: string };
  research_noted: { notes: string };
  /** A stage was left out, or gave nothing that could be used. */
  stage_skipped: { stage: string; reason: string };
  step_started: { title: string };
  step_added: { title: string; by: Role };
  agent_started: Attempt;
  /** `cost` is in US dollars, and null where the agent does not say. */
  agent_turn: Attempt & { model: string | null; seconds: number; cost: number | null; log: string };
  /** With the cause `gate`, `rules` holds the ids of the rules that were broken. An invalid red has the role `tester`. */
  attempt_rejected: Attempt & { cause: Cause; rules: string[]; message: string };
  tdd_red_verified: VerifiedCommit;
  tdd_green_verified: VerifiedCommit;
  tdd_refactor_verified: VerifiedCommit;
  tdd_characterization_verified: VerifiedCommit;
  spec_review: Review;
  /** `alone`: it is the step's only reviewer. */
  adversarial_review: Review & { alone?: boolean };
  quality_coach_review: Review;
  exploratory_testing: { findings: { kind: 'DEFECT' | 'EDGE_CASE' | 'UX_ISSUE' | 'OBSERVATION'; title: string }[] };
  /** The red goes back to be looked at again, and is kept. */
  step_returned: { to: Role; reason: string };
  step_conflict: { message: string };
  step_paused: { commit: string };
  step_done: { commit: string };
  step_escalated: { reason: string };
  step_skipped: { reason: string };
  docs_written: { commit: string; files: string[] };
  /** `unexpected` names the tests that failed only in the last run of the whole suite. */
  final_audit: { repo?: string; verdict: Verdict; head: string; passed: number; failed: number; unexpected: string[] };
  /** `unsigned`: the user signs their commits, and those of the result are not. `report` is the file's name. */
  run_finished: { status: string; branch: string; cost: number; seconds: number; unsigned: boolean; report?: string };
}

export interface Stamp {
  /** An ISO 8601 time. */
  at: string;
  /** The same for every line of one run, across resumes. */
  run: string;
  step?: string;
  /** In a run over several repositories. */
  repo?: string;
}

/** One line of the session log. */
export type LoopEvent = { [Name in keyof Events]: { event: Name } & Stamp & Events[Name] }[keyof Events];
