import { requireRunner } from '../../audit/invariants/tests-ran.ts';
import { guardsOf } from '../../quality/map/guards.ts';
import { mapAsJson, renderMap } from '../../quality/map/render.ts';
import { writeMap } from '../../quality/map/write.ts';
import { filesNamed } from '../../quality/paths.ts';
import { TddError } from '../../system/errors.ts';
import { count } from '../../system/text.ts';
import { defineCommand, FORMAT_FLAG, wantsJson } from '../command.ts';
import { judgeOptions, REPLAY_FLAGS } from '../judge-flags.ts';
import { runJudge } from '../run-judge.ts';

export const command = defineCommand({
  operands: '[...files]',
  summary: 'List the tests that guard each file',
  flags: {
    '--write': 'Save the whole map, and a skill that tells an agent how to use it',
    ...FORMAT_FLAG,
    ...REPLAY_FLAGS,
  },

  async run(names, flags) {
    const asJson = wantsJson(flags);
    if (flags.write && names.length > 0) {
      throw new TddError(
        '--write saves the map of the whole project, and takes no files.',
        'Leave out one or the other.',
      );
    }
    const output = await runJudge(judgeOptions('HEAD', flags), async (judge) => {
      const { root } = judge.repository;
      const { tree } = judge.base;
      await requireRunner(judge.replay, [tree]);
      const files = await filesNamed(judge.kinds, tree, root, names.length > 0 ? names : [root]);
      const map = await guardsOf(judge, tree, files);
      const written = flags.write ? writeMap(root, map) : undefined;
      if (asJson) return mapAsJson(map);
      if (written) return `Mapped ${count(map.length, 'file')}. Wrote ${written.join(' and ')}.`;
      return renderMap(map) || 'There is no source file to map.';
    });
    console.log(output);
    return 0;
  },
});
