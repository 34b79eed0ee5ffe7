import { languageOf } from '../../syntax/index.ts';
import { groupBy } from '../../system/collections.ts';
import { version } from '../../system/package.ts';
import type { MutationRun } from './mutate.ts';
import type { Status } from './trial.ts';

const STATUSES: Record<Status, string> = {
  killed: 'Killed',
  timeout: 'Timeout',
  survived: 'Survived',
  uncovered: 'NoCoverage',
  invalid: 'CompileError',
};

/** The run in the mutation-testing-report schema, which Stryker's viewer reads. */
export async function strykerReport({ tree, mutants }: MutationRun, threshold: number | undefined): Promise<object> {
  const files = [...groupBy(mutants, ({ file }) => file)].map(async ([file, some]) => [
    file,
    {
      language: /\.[cm]?tsx?$/.test(file) ? 'typescript' : languageOf(file)?.name,
      source: await tree.text(file),
      mutants: some.map(({ mutator, text, start, end, status, killedBy }, index) => ({
        id: `${file}#${index + 1}`,
        mutatorName: mutator,
        replacement: text,
        location: { start, end },
        status: STATUSES[status],
        statusReason: killedBy && `Killed by ${killedBy}`,
      })),
    },
  ]);
  const low = Math.round(threshold ?? 60);
  return {
    schemaVersion: '2',
    thresholds: { high: Math.max(low, 80), low },
    framework: { name: 'tdd', version },
    files: Object.fromEntries(await Promise.all(files)),
  };
}
