import { renderDue, whatIsDue } from '../../cycle/due.ts';
import { findKept, reapply } from '../../cycle/reapply.ts';
import { rollBack } from '../../cycle/rollback.ts';
import type { Repository } from '../../git/repository.ts';
import { dropKept } from '../../git/set-aside.ts';
import { withRepository } from '../../git/with-repository.ts';
import { renderAccepted } from '../../hooks/commit/wording.ts';
import { TddError } from '../../system/errors.ts';
import { shortSha } from '../../system/text.ts';
import { defineCommand } from '../command.ts';

export const command = defineCommand({
  operands: '[commit]',
  summary: 'Revert an unproven commit and keep its change, to reapply after a red',
  flags: {
    '--reapply': 'Commit the kept change as the green (default: the oldest)',
    '--drop': 'Forget the kept change',
  },

  async run([ref], flags) {
    console.log(await withRepository(process.cwd(), (repository) => act(repository, ref, flags)));
    return 0;
  },
});

async function act(
  repository: Repository,
  ref: string | undefined,
  flags: { reapply?: boolean; drop?: boolean },
): Promise<string> {
  if (flags.reapply && flags.drop) throw new TddError('--reapply and --drop were both given.', 'Give one of them.');
  if (flags.reapply) {
    const report = await reapply(repository, ref);
    return `${renderAccepted(report)}\nThe kept change is committed.\n${renderDue(whatIsDue(report))}`;
  }
  if (flags.drop) {
    const sha = await findKept(repository, ref);
    await dropKept(repository, sha);
    return `${shortSha(sha)} is no longer set aside. It stays reverted.`;
  }
  if (ref === undefined) throw new TddError('No commit was named.', 'Name one, as in `tdd rollback HEAD`.');
  return rollBack(repository, ref);
}
