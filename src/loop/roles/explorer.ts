import { moveOn } from '../progress.ts';
import type { Run } from '../run.ts';
import type { Step } from '../state.ts';

export async function explorer(run: Run, step: Step): Promise<void> {
  run.skip('exploratory testing', 'No app is configured.');
  moveOn(run, step, 'landing');
}
