import type { Judge } from '../audit/judge.ts';
import { withJudge } from '../audit/with-judge.ts';
import type { Opening } from '../model/options.ts';
import { withProgress } from '../system/progress.ts';

/** Lends a judge, and shows its progress. */
export function runJudge<T>(options: Opening, use: (judge: Judge) => Promise<T>): Promise<T> {
  return withProgress((onProgress) => withJudge({ ...options, onProgress }, use));
}
