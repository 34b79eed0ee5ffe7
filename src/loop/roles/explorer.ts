import path from 'node:path';
import { AppError } from '../../app/errors.ts';
import { Unexplored } from '../../explore/attempt.ts';
import { type Exploration, exploreStage } from '../../explore/stage.ts';
import { roomAfter, stepsFromFindings } from '../../explore/steps.ts';
import { moveOn } from '../transitions.ts';
import { contractOf } from './brief.ts';
import { Escalation } from '../rejection.ts';
import type { Run } from '../run.ts';
import { newStep, type Step } from '../state.ts';
import { takeTurn } from '../turns/turn.ts';

/** Explores the app as the step leaves it. Each defect and edge case becomes a step that follows this one. */
export async function explorer(run: Run, step: Step): Promise<void> {
  const { state, session } = run;
  const { policy } = run.repoOf(step).judge;
  if (!policy.app || state.mode === 'cover') {
    run.skip('exploratory testing', policy.app ? 'This run changes no behaviour.' : 'No app is configured.');
    return moveOn(run, step, 'landing');
  }

  const exploration = await explore(run, step);
  const findings = exploration.findings.map((finding) => ({
    ...finding,
    screenshot: path.relative(session.home, finding.screenshot),
  }));
  step.exploratoryFindings.push(...findings);
  run.emit('exploratory_testing', step, { findings });

  const wanted = stepsFromFindings(exploration, state.steps);
  const room = roomAfter(step, state.steps, policy.app.explore);
  for (const planned of wanted.slice(0, room)) {
    const found = newStep({ ...planned, repo: step.repo, dependsOn: [step.id] }, step.generation + 1);
    state.steps.push(found);
    run.emit('step_added', found, { title: found.title, by: 'explorer' });
  }
  if (wanted.length > room) {
    const titles = wanted.slice(room).map(({ title }) => `"${title}"`);
    run.skip('steps for the findings', `The limits under app.explore leave no room for ${titles.join(', ')}.`, step);
  }
  moveOn(run, step, 'landing', 'explored');
}

/** An app that crashes, or an agent that cannot explore, escalates the step. Anything else, such as a missing browser, stops the run. */
async function explore(run: Run, step: Step): Promise<Exploration> {
  const { state } = run;
  const { judge, repository, prompts } = run.repoOf(step);
  const logDir = path.join(run.logFolder(step), `explorer-${(step.attempts.explorer ?? 0) + 1}`);
  try {
    return await exploreStage({
      repository,
      policy: judge.policy,
      tree: await run.treeOf(step),
      focus: contractOf(step),
      // The finding that this step was to mend is left off the list, so that it is reported if it is still there.
      known: state.steps
        .flatMap(({ exploratoryFindings }) => exploratoryFindings.map(({ title }) => title))
        .filter((title) => !step.title.endsWith(title)),
      logDir,
      prompts,
      ask: (turn) => takeTurn(run, step, { ...turn, rejected: turn.attempt - 1 }),
      onLog: (layer, file) => run.recordLog(step, layer, file),
    });
  } catch (error) {
    if (!(error instanceof Unexplored || (error instanceof AppError && error.crashed))) throw error;
    const output = run.redact(error.output ?? '').slice(-2000);
    throw new Escalation([error.message, output, error.remedy].filter(Boolean).join('\n'));
  }
}
