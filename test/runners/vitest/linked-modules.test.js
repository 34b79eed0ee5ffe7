import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { createRepo } from '../../support/repo.js';
import { needs, npmPackages } from '../../support/toolchains.js';
import { spec } from './support.js';

const modules = await npmPackages('vitest@4', 'vite@7');

it.runIf(needs('Vitest', modules ?? false))('uses a Vitest that is linked from outside the repository', async () => {
  const repo = createRepo({
    '.gitignore': 'node_modules\n',
    'package.json': '{ "type": "module", "scripts": { "test": "vitest run" }, "devDependencies": { "vitest": "^4" } }',
    'test/a.test.js': spec("it('holds', () => expect(1).toBe(1));"),
  }).branch();
  fs.mkdirSync(path.join(repo.root, 'node_modules'));
  fs.symlinkSync(path.join(modules, 'vitest'), path.join(repo.root, 'node_modules/vitest'));
  repo.commit('docs: say what it is', { 'README.md': 'A shop\n' });
  expect(await repo.audit()).toMatchObject({ verdict: 'pass', suite: { passed: 1 } });
});
