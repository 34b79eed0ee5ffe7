import fs from 'node:fs';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { openRepo, ROOT, tempFolder } from './support/repo.js';
import { shopWithCycle } from './support/shop.js';
import { needs, npmPackages } from './support/toolchains.js';

it('has the licence text of every library in the bundle', () => {
  const files = globSync('dist/**/*.licence{,s}.txt', { cwd: ROOT, absolute: true });
  const notices = files.flatMap((file) => fs.readFileSync(file, 'utf8').split(/\n\n---\n\n(?=\S+ \d\S* \()/));
  expect(notices.length).toBeGreaterThan(50);
  expect(notices.filter((notice) => !/permission|redistribution|licensed? /i.test(notice))).toEqual([]);
});

describe.runIf(needs('the npm registry', (await npmPackages('vitest@4', 'vite@7')) ?? false))(
  'installed globally from a git URL',
  () => {
    it('audits a branch, has types, and pins that URL for CI', { timeout: 900_000 }, async () => {
      const repo = shopWithCycle();
      const app = openRepo(tempFolder());
      app.write({
        'lib/package.json': '{ "type": "module" }',
        'lib/use.mts': `import { audit, type Report } from 'tdd-audit';\nconst report: Report = await audit({ cwd: '${repo.root}' });\nconsole.log(report.commits.map(({ phase }) => phase).join());`,
      });
      const flags = ['--global', '--prefix', app.root, '--no-audit', '--prefer-offline'];
      const install = await app.run('npm', ['install', ...flags, `git+file://${ROOT}`]);
      expect(install.exitCode, install.all).toBe(0);

      expect((await repo.run(app.path('bin/tdd'), ['audit'])).stdout).toContain('PASS');
      const compiled = await app.run(`${ROOT}/node_modules/.bin/tsc`, [
        '--strict',
        '--module',
        'nodenext',
        'lib/use.mts',
      ]);
      expect(compiled.all).toBe('');
      expect((await app.run(process.execPath, ['lib/use.mjs'])).stdout).toBe('red,green');

      await repo.run(app.path('bin/tdd'), ['init', '--yes', '--agents', 'none']);
      expect(repo.read('.github/workflows/tdd.yml')).toMatch(/git\+file:.*#[0-9a-f]{40}/);
      expect(fs.readdirSync(repo.path('.github'))).toEqual(['workflows']);
    });
  },
);
