import { describe, expect, it } from 'vitest';
import { openReplay } from '../../support/replay.js';
import { createRepo } from '../../support/repo.js';
import { copyModules, needs, npmPackages } from '../../support/toolchains.js';

const price = (type, value) => `export const price = (): ${type} => ${value};\n`;
const FILES = {
  '.gitignore': 'node_modules\n',
  'tsconfig.json': JSON.stringify({
    compilerOptions: { strict: true, module: 'preserve', lib: ['es2015'], skipLibCheck: true, types: [] },
  }),
  'price.ts': price('number', '1'),
  'price.test-d.ts': `import { expectTypeOf, it } from 'vitest';
import { price } from './price';
it('is a number', () => expectTypeOf(price()).toEqualTypeOf<number>());
`,
  'other.test.ts': "import { expect, it } from 'vitest';\nit('adds', () => expect(1 + 1).toBe(2));\n",
};

describe.each(['3.2', '4.1'])('type tests under Vitest %s', async (version) => {
  const modules = await npmPackages(`vitest@${version}`, 'vite@7', 'typescript@5');

  it.runIf(needs('Vitest', modules ?? false))('follow each tree, and leave the other tests to be reused', async () => {
    const manifest = { scripts: { test: 'vitest run --typecheck' }, devDependencies: { vitest: `^${version}` } };
    const repo = createRepo({ ...FILES, 'package.json': JSON.stringify(manifest) });
    await copyModules(modules, repo.root);
    repo.commit('feat: a price is text', { 'price.ts': price('string', "'1'") });
    repo.commit('fix: a price is a number', { 'price.ts': price('number', '2') });
    const { replay, treeAt } = await openReplay(repo);
    const statuses = [];
    for (const ref of ['HEAD~2', 'HEAD~1', 'HEAD']) {
      const { files } = await replay.outcomes(await treeAt(ref));
      statuses.push(files.get('price.test-d.ts').tests[0].status);
    }
    expect(statuses).toEqual(['passed', 'failed', 'passed']);
    expect(replay.stats).toMatchObject({ ran: 4, reused: 2 });
  });
});
