import type { Failure, UnitResult } from '../runners/result-types.ts';

type Clean = (text: string) => string;

/** The results, with `clean` applied to every text that a test may have printed or thrown. */
export function withCleanMessages(results: readonly UnitResult[], clean: Clean): UnitResult[] {
  return results.map((result) => ({
    ...result,
    files: result.files.map((file) => ({
      ...withCleanFailure(file, clean),
      tests: file.tests.map((test) => ({
        ...withCleanFailure(test, clean),
        ...(test.skipReason !== undefined && { skipReason: clean(test.skipReason) }),
      })),
    })),
  }));
}

function withCleanFailure<T extends { readonly failure?: Failure }>(outcome: T, clean: Clean): T {
  if (!outcome.failure) return outcome;
  const { message, detail } = outcome.failure;
  const cleaned = { message: clean(message), ...(detail !== undefined && { detail: clean(detail) }) };
  return { ...outcome, failure: { ...outcome.failure, ...cleaned } };
}
