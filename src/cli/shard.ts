import type { AuditOptions } from '../model/options.ts';
import { withCiEvent } from '../forges/ci-options.ts';
import { TddError } from '../system/errors.ts';
import { count } from '../system/text.ts';
import { runJudge } from './run-judge.ts';

/** `tdd audit --shard`. It judges nothing, so it exits with 0 whatever the tests do. */
export async function fillShard(shard: string, options: AuditOptions, format: string): Promise<number> {
  const [index = 0, shards = 0] = /^\s*(\d+)\s*\/\s*(\d+)\s*$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > shards) {
    throw new TddError(`--shard cannot be "${shard}".`, 'Give a share and the number of shares, from 1/3 to 3/3.');
  }
  if (options.cacheDir === undefined || options.cache === false) {
    throw new TddError('A shard only fills a cache, and has none.', 'Give --cache-dir, and leave out --no-cache.');
  }
  const resolved = await withCiEvent(options, process.env);
  const stats = await runJudge(resolved, async (judge) => {
    await judge.fillShard(resolved, index, shards);
    return judge.replay.stats;
  });
  const said = `Shard ${index}/${shards} made ${count(stats.ran, 'run')}. Merge the shards' folders, then judge with \`tdd audit --cache-dir\`.`;
  console.log(format === 'json' ? JSON.stringify({ version: 1, shard: index, shards, stats }, null, 2) : said);
  return 0;
}
