import { renderNext, whatIsNext } from '../../cycle/next.ts';
import { withRepository } from '../../git/with-repository.ts';
import { toJson } from '../../system/terminal.ts';
import { defineCommand, FORMAT_FLAG, wantsJson } from '../command.ts';

export const command = defineCommand({
  summary: 'Say which tests are open, which phase is due and what may be edited',
  flags: {
    '--base <ref>': 'The branch that the work goes into (default: the default branch)',
    ...FORMAT_FLAG,
  },

  async run(_, flags) {
    const asJson = wantsJson(flags);
    const next = await withRepository(process.cwd(), (repository) => whatIsNext(repository, flags.base));
    console.log(asJson ? toJson(next) : renderNext(next));
    return 0;
  },
});
