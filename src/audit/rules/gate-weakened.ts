import type { Tree } from '../../git/tree.ts';
import { forkOf } from '../../history/fork.ts';
import { mayRunTests, testCommandsIn } from '../../history/excuses.ts';
import { subtract, unique } from '../../system/collections.ts';
import type { RawFinding, Rule } from '../rule.ts';

export const rule: Rule<RawFinding[]> = {
  id: 'gate-weakened',
  raised:
    "The branch makes the project's own tests unable to fail: `|| true` in a test script, or `continue-on-error` in CI.",
  reason: 'Once that is merged, CI is green whatever the tests say.',
  allows:
    'A step that runs no tests; a further job that may fail; an excuse that the base already has, or that a later commit takes out.',
  remedy: 'Take it out. If these tests may fail, a maintainer can accept it.',

  async probe({ commits, head }) {
    const files = unique(commits.flatMap(({ edits }) => edits.files.map(({ path }) => path)).filter(mayRunTests));
    const found = files.map(async (file): Promise<RawFinding[]> => {
      if ((await excuseAdded(forkOf(commits), head.tree, file)) === undefined) return [];
      for (const commit of commits) {
        const excuse = await excuseAdded(commit.edits.before, commit.tree, file);
        const message = `This commit adds \`${excuse}\` to ${file}, so a failing test no longer stops it.`;
        if (excuse !== undefined) return [{ commit, file, message }];
      }
      return [];
    });
    return (await Promise.all(found)).flat();
  },

  check: (_, findings) => findings,
};

/** A new job that may fail takes nothing away. So an excuse counts only where fewer commands are left without one. */
async function excuseAdded(before: Tree, after: Tree, file: string): Promise<string | undefined> {
  const excusesIn = async (tree: Tree): Promise<(string | undefined)[]> =>
    (await testCommandsIn(tree, file)).map(({ excuse }) => excuse);
  const [earlier, later] = await Promise.all([excusesIn(before), excusesIn(after)]);
  return subtract(earlier, later).includes(undefined) ? subtract(later, earlier).find(Boolean) : undefined;
}
