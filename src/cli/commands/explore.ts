import { exploreStandalone } from '../../explore/standalone.ts';
import { renderExploration } from '../../explore/text.ts';
import { withRepository } from '../../git/with-repository.ts';
import { toJson } from '../../system/terminal.ts';
import { defineCommand, FORMAT_FLAG } from '../command.ts';
import { LOOP_FLAGS, loopOptions } from '../loop-flags.ts';
import { withProgress } from '../../system/progress.ts';

const { '--branch <name>': _branch, '--yes': _yes, ...AGENT_FLAGS } = LOOP_FLAGS;

export const command = defineCommand({
  operands: '[...focus]',
  summary: 'Have an agent explore the running app in a browser',
  flags: {
    '--head <ref>': 'The commit to explore (default: the working tree)',
    ...AGENT_FLAGS,
    ...FORMAT_FLAG,
  },

  async run(words, flags) {
    const { json, ...options } = loopOptions(flags);
    const explored = await withProgress((onProgress) => {
      const note = (activity: string): void => onProgress({ activity, done: 0, total: 0 });
      return withRepository(process.cwd(), (repository) =>
        exploreStandalone(repository, { ...options, focus: words.join(' '), head: flags.head, note }),
      );
    });
    console.log(json ? toJson(explored) : renderExploration(explored));
    return explored.plan === null ? 0 : 1;
  },
});
