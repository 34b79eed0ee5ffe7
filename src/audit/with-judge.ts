import { redactorFor } from '../evidence/redact.ts';
import { TddError } from '../system/errors.ts';
import { Judge } from './judge.ts';

/** Lends a judge, and closes it whatever happens. */
export async function withJudge<T>(
  options: Parameters<typeof Judge.open>[0],
  use: (judge: Judge) => Promise<T>,
): Promise<T> {
  const judge = await Judge.open(options);
  try {
    return await use(judge);
  } catch (error) {
    if (error instanceof TddError && error.output) error.output = (await redactorFor(judge))(error.output);
    throw error;
  } finally {
    await judge.close();
  }
}
