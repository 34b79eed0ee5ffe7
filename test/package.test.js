import { describe, expect, it } from 'vitest';
import { toJsonSchema } from '../src/config/parse.ts';
import { policySchema } from '../src/config/schema.ts';
import { openRepo, ROOT, tempFolder } from './support/repo.js';
import { shopWithCycle } from './support/shop.js';
import { needs, npmPackages } from './support/toolchains.js';

it('publishes the schema of the config (`npx vitest run test/package -u` writes it)', async () => {
  await expect(`${JSON.stringify(toJsonSchema(policySchema), null, 2)}\n`).toMatchFileSnapshot('../schema.json');
});

describe.runIf(needs('the npm registry', (await npmPackages('vitest@4', 'vite@7')) ?? false))(
  'installed from a git URL',
  () => {
    it('audits a branch from the command line and through the typed export', { timeout: 900_000 }, async () => {
      const repo = shopWithCycle();
      const app = openRepo(tempFolder());
      app.write({
        'package.json': '{ "type": "module" }',
        'use.mts': `import { audit, type Report } from 'tdd-audit';\nconst report: Report = await audit({ cwd: '${repo.root}' });\nconsole.log(report.commits.map(({ phase }) => phase).join());`,
      });
      const install = await app.run('npm', ['install', '--no-audit', '--prefer-offline', `git+file://${ROOT}`]);
      expect(install.exitCode, install.all).toBe(0);

      expect((await repo.run(app.path('node_modules/.bin/tdd'), ['audit'])).stdout).toContain('PASS');
      const compiled = await app.run(`${ROOT}/node_modules/.bin/tsc`, ['--strict', '--module', 'nodenext', 'use.mts']);
      expect(compiled.all).toBe('');
      expect((await app.run(process.execPath, ['use.mjs'])).stdout).toBe('red,green');
    });
  },
);
