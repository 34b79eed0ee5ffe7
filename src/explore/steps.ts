import type { AppSettings } from '../config/app-schema.ts';
import { freeName, type PlanStep, slug } from '../loop/plan.ts';
import { describeFinding, FOUND_PREFIX, needsTest } from './findings.ts';
import type { Exploration } from './stage.ts';

export interface Planned {
  /** The whole plan so far. */
  readonly steps: readonly PlanStep[];
  /** 1 after planned work, and one more after work that a finding made. */
  readonly round: number;
  /** The step that was explored, if one was. */
  readonly parent?: string | undefined;
}

/** A step for each defect and edge case that the plan does not hold yet. */
export function stepsFromFindings(
  { findings, testLayer }: Pick<Exploration, 'findings' | 'testLayer'>,
  { steps, round, parent }: Planned,
  { maxRounds }: Pick<AppSettings['explore'], 'maxRounds'>,
): PlanStep[] {
  const all = [...steps];
  for (const finding of round > maxRounds ? [] : findings.filter(needsTest)) {
    const title = `Fix: ${finding.title}`;
    const context = `Found by exploring the app, from fresh data:\n${describeFinding(finding)}`;
    if (all.some((step) => gist(step.title) === gist(title) || gist(step.context) === gist(context))) continue;
    const id = freeName(FOUND_PREFIX + slug(finding.title), (name) => all.some((step) => step.id === name));
    const dependsOn = parent === undefined ? [] : [parent];
    all.push({ id, title, context, testLayer, dependsOn, testFiles: [], implementationFiles: [], testTitles: [] });
  }
  return all.slice(steps.length);
}

/** Signs and operators stay: "-1" and "1" are different cases. */
function gist(text: string): string {
  return text.toLowerCase().replaceAll(/\b(?:an?|the)\b|[\s"'`]|[.,:;!](?!\d)/g, '');
}
