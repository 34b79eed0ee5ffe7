import type { Judge } from '../../audit/judge.ts';
import type { Tree } from '../../git/tree.ts';
import type { Outcomes } from '../../replay/outcomes.ts';
import { isCode } from '../../model/paths.ts';
import { TddError } from '../../system/errors.ts';
import { filterAsync, onError } from '../../system/promises.ts';
import { count } from '../../system/text.ts';
import { ok, type Result, warning } from './result.ts';

/** Runs the suite on `HEAD` in a scratch checkout, then once more with the source emptied, which some test must notice. */
export async function checkReplay(judge: Judge, tree: Tree): Promise<Result> {
  const outcomes = await judge.replay.outcomes(tree);
  const passed = passing(outcomes);
  const failures = [...outcomes.files.values()].flatMap(({ file, failure, tests }) =>
    [failure, ...tests.map((test) => test.failure)].flatMap((one) => (one ? `${file}: ${one.message}` : [])),
  );
  if (passed === 0 && failures.length === 0) {
    return warning('The runner starts, and finds no test.', 'Commit a first failing test.');
  }
  if (passed > 0 && !(await noticesSource(judge, tree, outcomes))) {
    throw new TddError(
      'The tests pass with every source file emptied, so they do not load the code of the commit that is replayed.',
      'Import source by relative path or workspace name, not from an installed or absolute copy. If tests load a build, name the command that makes it as `prepare` in .tdd.config.json.',
    );
  }
  if (failures.length === 0) {
    return ok(`${count(passed, 'test')} passed on HEAD, against the scratch checkout's own code.`);
  }
  const firstLines = failures.slice(0, 3).map((failure) => failure.split('\n', 1)[0]);
  return {
    status: passed > 0 ? 'warning' : 'failed',
    message: `On HEAD, ${count(passed, 'test')} passed and ${failures.length} failed.`,
    output: firstLines.join('\n'),
    remedy:
      'An open red is fine. If these pass in your checkout, they need something that is not committed: see `copy`, `env` and `prepare` in .tdd.config.json.',
  };
}

async function noticesSource({ kinds, replay }: Judge, tree: Tree, outcomes: Outcomes): Promise<boolean> {
  const isSource = async (file: string): Promise<boolean> => (await kinds.of(tree, file)) === 'source';
  const source = await filterAsync(tree.paths().filter(isCode), isSource);
  if (source.length === 0) return true;
  const emptied = tree.with(source.map((file) => [file, '']));
  const files = [...outcomes.files.values()].filter(({ tests }) => tests.some(({ status }) => status === 'passed'));
  const running = replay.outcomes(emptied, { files: files.map(({ file }) => file), bail: true, fresh: true });
  const after = await running.catch(onError(TddError, () => undefined));
  // A build or a config that the empty files broke has read them too.
  return !after || passing(after) < passing(outcomes);
}

function passing({ files }: Outcomes): number {
  return [...files.values()].flatMap(({ tests }) => tests).filter(({ status }) => status === 'passed').length;
}
