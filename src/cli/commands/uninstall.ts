import { withRepository } from '../../git/with-repository.ts';
import { uninstall } from '../../hooks/install/uninstall.ts';
import { plain } from '../../system/terminal.ts';
import { defineCommand } from '../command.ts';

export const command = defineCommand({
  summary: 'Remove the git hooks, and restore what was there',

  async run() {
    const { removed, stranded } = await withRepository(process.cwd(), uninstall);
    console.log(
      removed
        ? 'The hooks are removed, and any that were there before are back. `tdd install` adds them again.'
        : 'The hooks of tdd are not installed here, so nothing was changed.',
    );
    for (const file of stranded) console.log(`${plain(file)} is yours and was kept, but git no longer runs it.`);
    return 0;
  },
});
