import { blocks, type Report } from '../model/report.ts';
import type { RuleId } from '../model/rule-ids.ts';

/** These judge what stands at the head, which a squash leaves as it is. */
const ABOUT_THE_HEAD: readonly RuleId[] = ['untested-code', 'test-aware-code', 'gate-weakened'];

/** Whether a range may fail only for the way it is cut into commits. To find out costs a second audit. */
export function mayPassAsOne({ findings, open }: Report): boolean {
  const blocking = findings.filter(blocks);
  const blamesCommits = blocking.some(({ rule, severity }) => severity === 'error' && !rule.endsWith('-evidence'));
  const blamesHead = blocking.some(({ rule }) => ABOUT_THE_HEAD.includes(rule));
  return blamesCommits && !blamesHead && open.every(({ cause }) => cause === 'base');
}
