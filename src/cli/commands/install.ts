import { Repository } from '../../git/repository.ts';
import { install } from '../../hooks/install/install.ts';
import { renderInstalled } from '../../hooks/install/wording.ts';
import { defineCommand } from '../command.ts';

export const command = defineCommand({
  summary: 'Add the git hooks, keeping those that are there',

  async run() {
    if (process.env['TDD'] === '0') return skip('TDD=0 is set');
    const repository = await Repository.open(process.cwd()).catch((error: unknown) => {
      // A package's install script also runs in an image build or an unpacked archive, and must not fail there.
      if (['prepare', 'postinstall'].includes(process.env['npm_lifecycle_event'] ?? '')) return undefined;
      throw error;
    });
    if (!repository) return skip('this is not a git repository');
    const midCommit = process.env['TDD_HOOK'] === 'pre-commit';
    console.log(renderInstalled(repository, await install(repository, { midCommit })));
    console.log('Commits and pushes are now checked. `tdd next` says what is due.');
    return 0;
  },
});

function skip(reason: string): number {
  console.log(`No hooks were installed: ${reason}.`);
  return 0;
}
