import type { Judgement } from '../../audit/judge.ts';
import { writeEvidence } from '../../forges/evidence/write.ts';
import { excludeLocally } from '../../git/ignored.ts';
import { code, fitting, prose, tableHead, tableRow } from '../../report/markup.ts';
import { unique } from '../../system/collections.ts';
import { TddError } from '../../system/errors.ts';
import { clip } from '../../system/text.ts';
import { judgeFrom } from '../gates/judging.ts';
import { saveReport } from '../own-files.ts';
import type { Repo, Run } from '../run.ts';
import { onlyNeedsReview, type State, type Step } from '../state.ts';
import { describeCost, describeResult } from '../terminal/wording.ts';
import { coverageOf } from './coverage.ts';

/** A forge takes 65,536 characters. The evidence gets what the rest leaves. */
const LIMIT = 65_000;
const SECTION_LIMIT = 5000;
const STATUS = {
  done: '',
  failed: 'This run is incomplete.',
  paused: 'This run is paused.',
  running: 'This run was stopped.',
};

type Escape = (text: string) => string;

/** Writes the report, which serves as the pull request's text, and returns its name. A run that was stopped has no audits. */
export async function writeReport(
  run: Run,
  status: State['status'],
  audits: ReadonlyMap<Repo, Judgement>,
): Promise<string | undefined> {
  const { state, policy } = run;
  const { steps } = state;
  if (!policy.reporting.generateReport) return undefined;
  // An agent's words must not read as evidence, so what looks like a commit id is broken up.
  const escape: Escape = (text) =>
    prose(clip(run.redact(text), SECTION_LIMIT / 2)).replaceAll(/\b[\da-f]{4}(?=[\da-f]{3,}\b)/gi, '$&\u200b');
  const isForReview = status === 'failed' && onlyNeedsReview(state);
  const statusLine = isForReview ? 'This work is finished, and needs a review.' : STATUS[status];
  const top = [
    `# ${escape(state.title)}`,
    [statusLine, ...describeResult(state)].filter(Boolean).map(escape).join(' '),
    stepsOf(state, escape),
    section('Docs and memory', docsOf(state)),
  ].filter(Boolean);
  const skipped = Object.entries(state.skipped);
  const details = {
    'Not done': steps.flatMap(({ id, reason }) => (reason ? `- ${code(id)}: ${escape(reason)}` : [])),
    Reviews: steps.flatMap((step) => reviewsOf(step, escape)),
    'Exploratory testing': steps.flatMap((step) => explorationOf(step, escape)),
    Skipped: skipped.map(([stage, reason]) => `- ${escape(`${stage}: ${reason}`)}`),
    Design: paragraphs(state.design, escape),
    'Research notes': paragraphs(state.research, escape),
    'Time and cost': costsOf(state),
  };
  const rest = Object.entries(details).flatMap(([title, lines]) => section(title, lines) || []);

  const changed = run.changedRepos();
  const room = (LIMIT - [...top, ...rest].join('\n\n').length) / changed.length;
  const proofs: string[] = [];
  for (const repo of changed) {
    if (run.repos.length > 1) proofs.push(`# Repository ${code(repo.state.name)}`);
    proofs.push(...(await proofOf(run, repo, audits.get(repo), room, escape)));
  }
  const parts = run.repos.length > 1 ? [...top, ...rest, ...proofs] : [...top, ...proofs, ...rest];
  return save(run, `${parts.join('\n\n')}\n`);
}

async function save(run: Run, text: string): Promise<string> {
  const { home } = run.session;
  const { repository } = run.first;
  if (repository.root !== home) return saveReport(home, text, undefined, run.logFolder(undefined));
  const committed = await repository.headTree();
  const name = saveReport(home, text, committed, run.logFolder(undefined));
  excludeLocally(repository, [`/${name}`]);
  return name;
}

async function proofOf(
  run: Run,
  repo: Repo,
  known: Judgement | undefined,
  room: number,
  escape: Escape,
): Promise<string[]> {
  const { judge, state } = repo;
  try {
    const judgement = known ?? (await judgeFrom(run, repo, state.base, state.tip));
    const { report } = judgement;
    const findings = unique([
      ...report.findings.map(({ severity, rule, message }) => `- ${severity} ${code(rule)}: ${escape(message)}`),
      ...report.notChecked.map(({ rule, reason }) => `- not checked, ${code(rule)}: ${escape(reason)}`),
    ]);
    const covered = run.state.mode === 'cover' ? run.state.steps.flatMap((step) => step.implementationFiles) : [];
    const after = [
      section('Coverage of the change', await coverageOf(repo, covered)),
      section('Findings of the audit', findings),
    ];
    const evidence = await writeEvidence(judge, judgement, Math.max(10_000, room - after.join('').length));
    return [evidence.trim(), ...after.filter(Boolean)];
  } catch (error) {
    if (!(error instanceof TddError)) throw error;
    return [escape(`The evidence could not be written. ${error.message} ${error.remedy}`)];
  }
}

function section(title: string, lines: readonly string[]): string {
  const kept = fitting(lines, SECTION_LIMIT, 1);
  const more =
    kept.length < lines.length ? ['', `${lines.length - kept.length} more lines are in \`.tdd-state.json\`.`] : [];
  return lines.length > 0 ? [`## ${title}`, '', ...kept, ...more].join('\n') : '';
}

function stepsOf({ steps }: State, escape: Escape): string {
  const turns = ({ attempts }: Step): number => Object.values(attempts).reduce((sum, one) => sum + one, 0);
  const rows = steps.map((step) => {
    const name = step.repo ? `${step.repo}: ${step.id}` : step.id;
    return tableRow([code(name), escape(step.title), step.testLayer, step.status, String(turns(step))]);
  });
  return section('Plan', [tableHead(['Id', 'Title', 'Layer', 'State', 'Agent turns']), ...rows]);
}

function reviewsOf({ id, reviews }: Step, escape: Escape): string[] {
  if (reviews.length === 0) return [];
  const verdicts = reviews.map(({ role, approved }) => `${role} ${approved ? 'approved' : 'rejected'}`);
  const findings = reviews.flatMap(({ role, findings }) =>
    findings.map(({ kind, message }) => `  - ${role}, ${kind}: ${escape(message)}`),
  );
  return [`- ${code(id)}: ${verdicts.join(', ')}`, ...findings];
}

function explorationOf({ id, exploratoryFindings }: Step, escape: Escape): string[] {
  return exploratoryFindings.flatMap(({ kind, title, steps, expected, actual }) => {
    const details = [steps.join(' → '), `Expected: ${expected}`, `Actual: ${actual}`];
    return [`- ${code(id)}, ${code(kind)}: ${escape(title)}`, ...details.map((line) => `  - ${escape(line)}`)];
  });
}

function paragraphs(text: string | undefined, escape: Escape): string[] {
  const lines = text?.split('\n').filter((line) => line.trim() !== '') ?? [];
  return lines.map((line) => `> ${escape(line)}  `);
}

function costsOf({ spent }: State): string[] {
  const rows = Object.entries(spent).map(([role, one]) =>
    tableRow([role, String(one.turns), one.seconds.toFixed(1), describeCost(one)]),
  );
  return rows.length > 0 ? [tableHead(['Role', 'Turns', 'Seconds', 'Cost']), ...rows] : [];
}

function docsOf({ repos }: State): string[] {
  return repos.flatMap(({ name, docs }) => {
    if (!docs) return [];
    const place = repos.length > 1 ? ` in ${code(name)}` : '';
    const files = docs.files.map((file) => code(file)).join(', ');
    return `- The last commit${place} is prose only, and no test proves it. Please read its changes to ${files}.`;
  });
}
