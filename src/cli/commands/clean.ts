import { tryGit } from '../../git/git.ts';
import { resultCacheIn } from '../../replay/cache.ts';
import { storeFolder } from '../../runners/store.ts';
import { clean } from '../../setup/clean.ts';
import { plain } from '../../system/terminal.ts';
import { defineCommand } from '../command.ts';

export const command = defineCommand({
  summary: "Empty the store of installs and builds, and this repository's cached results",

  async run() {
    const found = await tryGit(process.cwd(), ['rev-parse', '--path-format=absolute', '--git-common-dir']);
    if (found.code === 0) console.log(plain(await clean('result cache', resultCacheIn(found.stdout))));
    console.log(plain(await clean('store', storeFolder())));
    return 0;
  },
});
