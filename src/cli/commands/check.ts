import kleur from 'kleur';
import type { Judge } from '../../audit/judge.ts';
import { checkWork, optionsFor, readUncommitted, type Uncommitted } from '../../check/check.ts';
import { NOTHING_TO_CHECK, renderCheck } from '../../check/text.ts';
import { watchWork } from '../../check/watch.ts';
import { type LocalOptions, policyBase, withLocalJudge } from '../../cycle/local-judge.ts';
import { withRepository } from '../../git/with-repository.ts';
import { resolveBase } from '../../history/range.ts';
import { errorReport, EXIT_CODES } from '../../model/report.ts';
import { renderError, toJson } from '../../system/terminal.ts';
import { defineCommand, FORMAT_FLAG, wantsJson } from '../command.ts';
import { JUDGE_FLAGS, judgeOptions } from '../judge-flags.ts';

const { '--head <ref>': _head, '--full': _full, ...SHARED_FLAGS } = JUDGE_FLAGS;

export const command = defineCommand({
  summary: 'Judge the working tree as the commit that it would be',
  flags: {
    '-m, --message <text>': 'The message that the commit would have',
    '--watch': 'Check again after every change',
    ...FORMAT_FLAG,
    ...SHARED_FLAGS,
    '--squash': 'Judge it as one with the commits of its branch',
  },

  async run(_, flags) {
    const asJson = wantsJson(flags);
    const given = judgeOptions(undefined, flags);
    // A watch prints many results, so each takes one line.
    const json = (value: unknown): string => toJson(value, flags.watch ? 0 : 2);
    const check = async (judge: Judge, work: Uncommitted): Promise<{ text: string; code: number }> => {
      const isIdle = work.changed.length === 0 && work.parents.length < 2;
      if (isIdle && !asJson) return { text: NOTHING_TO_CHECK, code: 0 };
      const checked = await checkWork(judge, work, isIdle ? { squash: false } : flags);
      return { text: asJson ? json(checked) : renderCheck(checked), code: EXIT_CODES[checked.verdict] };
    };

    return withRepository(process.cwd(), async (repository) => {
      const options = async (): Promise<LocalOptions> => ({
        ...given,
        base: await (given.base === undefined ? policyBase(repository) : resolveBase(repository, given.base)),
      });
      if (flags.watch) {
        const show = (text: string): void =>
          console.log(asJson ? text : `${text}\n${kleur.dim('Watching for changes. Ctrl-C ends it.')}\n`);
        return watchWork(repository, {
          options,
          check: async (judge, work) => show((await check(judge, work)).text),
          onError: (error) => show(asJson ? json(errorReport(error)) : renderError(errorReport(error).error)),
        });
      }
      const work = await readUncommitted(repository);
      const opening = await optionsFor(repository, work, await options());
      const { text, code } = await withLocalJudge(repository, opening, (judge) => check(judge, work));
      console.log(text);
      return code;
    });
  },
});
