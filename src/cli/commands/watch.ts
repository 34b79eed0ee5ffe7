import { defineCommand } from '../command.ts';
import { LOOP_FLAGS, loopOptions } from '../loop-flags.ts';

export const command = defineCommand({
  summary: 'Answer each red that is committed with a green, and each green with a review',
  flags: LOOP_FLAGS,

  async run(_, flags) {
    const options = { ...loopOptions(flags), cwd: process.cwd(), branch: flags.branch };
    return (await import('../../loop/watch/index.ts')).watch(options);
  },
});
