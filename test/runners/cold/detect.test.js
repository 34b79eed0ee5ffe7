import { expect, it } from 'vitest';
import { projectsOf } from '../../../src/replay/projects.ts';
import { createWorkspace } from '../../support/workspace.js';

async function projectsIn(files, framework) {
  const { tree } = await createWorkspace(files);
  return projectsOf(tree, { projects: [], framework: framework && { dir: '.', ...framework } });
}

it('finds each runner in its folder, and none in samples or vendored code', async () => {
  const projects = await projectsIn({
    'web/package.json': '{ "devDependencies": { "mocha": "^11" } }',
    'web/bunfig.toml': '[install]\n',
    'edge/package.json': '{ "scripts": { "test": "bun test" } }',
    'gem/spec/cart/total_spec.rb': '',
    'site-api/phpunit.xml.dist': '',
    'pest/phpunit.xml': '',
    'pest/composer.json': '{ "require-dev": { "pestphp/pest": "^3" } }',
    'umbrella/mix.exs': '',
    'umbrella/apps/cart/mix.exs': '',
    'native/CMakeLists.txt': 'project(native)\n',
    'native/tests/CMakeLists.txt': 'enable_testing()\n',
    'untested/CMakeLists.txt': 'project(untested)\n',
    'vendor/gem/.rspec': '',
    'examples/shop/mix.exs': '',
  });
  expect(projects.map(({ runner, dir }) => `${runner} ${dir}`).sort()).toEqual([
    'bun edge',
    'ctest native',
    'exunit umbrella',
    'mocha web',
    'phpunit site-api',
    'rspec gem',
  ]);
});

it.each([
  ['bundle exec rspec --tag fast', 'rspec', ['--tag', 'fast']],
  ['./vendor/bin/phpunit --testsuite unit', 'phpunit', ['--testsuite', 'unit']],
  ['mix test', 'exunit', []],
  ['ctest -L unit', 'ctest', ['-L', 'unit']],
])('knows the command `%s`', async (testCommand, runner, args) => {
  expect(await projectsIn({ 'a.txt': '' }, { testCommand })).toEqual([{ runner, dir: '.', settings: { args } }]);
});

it('rejects a command that does not start the named runner', async () => {
  await expect(projectsIn({ 'a.txt': '' }, { testRunner: 'rspec', testCommand: 'rake' })).rejects.toThrow(
    /does not start rspec/,
  );
});
