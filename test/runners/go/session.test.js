import { beforeAll, describe, expect, it } from 'vitest';
import { reached } from '../../../src/replay/narrow.ts';
import { effectOf } from '../../../src/replay/selection.ts';
import { runner } from '../../../src/runners/go/runner.ts';
import { storeFolder } from '../../../src/runners/store.ts';
import { createWorkspace, request } from '../../support/workspace.js';
import { env, hasGo } from './support.js';

const tests = (name, imports, code) =>
  `package ${name}\nimport (${['testing', ...imports].map((one) => `\n"${one}"`).join('')}\n)\n${code}\n`;
const RATE =
  'package rate\n\n// In €.\nfunc Of(n int) int {\n\tif n < 0 {\n\t\tpanic("negative")\n\t}\n\treturn n\n}\n\nfunc Unused() int { return 7 }\n';

describe.runIf(hasGo)('a Go workspace', () => {
  let workspace;
  let session;
  const run = async (unit, options) => {
    const [result] = await session.run(request([unit], options));
    const outcomes = result.files.flatMap((file) =>
      file.tests.map((one) => `${one.name.join(' > ')}: ${one.failure?.kind ?? one.status}`),
    );
    return { ...result, outcomes, failure: result.files.find(({ failure }) => failure)?.failure };
  };

  beforeAll(async () => {
    workspace = await createWorkspace(
      {
        'go.work': 'go 1.21\nuse (\n\t./app\n\t./lib\n)\n',
        'lib/go.mod': 'module example.com/lib\ngo 1.21\n',
        'lib/rate/rate.go': RATE,
        'app/go.mod': 'module example.com/app\ngo 1.21\n',
        'app/fee/testdata/fee.txt': '1',
        'app/fee/fee_test.go': tests(
          'fee',
          ['os', 'example.com/lib/rate'],
          'func TestFee(t *testing.T) { os.ReadFile("testdata/fee.txt"); os.Stat("off"); rate.Of(1) }',
        ),
        'app/mixed/a_test.go': tests(
          'mixed',
          ['os', 'example.com/lib/rate'],
          `func TestGroup(t *testing.T) {
	t.Run("a/b", func(t *testing.T) {})
	t.Run("fails", func(t *testing.T) { t.Error("got 1") })
	t.Run("panics", func(t *testing.T) { rate.Of(-1) })
	t.Run("unreached", func(t *testing.T) { rate.Of(1) })
}
func TestExits(t *testing.T) { os.Exit(3) }
func TestSkipped(t *testing.T) { t.Skip(); t.Run("row", func(t *testing.T) { rate.Of(1) }) }`,
        ),
        'app/mixed/b_test.go': tests('mixed', [], 'func TestLater(t *testing.T) { t.Parallel() }'),
      },
      { env, store: storeFolder() },
    );
    const projects = await runner.detect(workspace.tree);
    expect(projects.map(({ dir }) => dir)).toEqual(['app']);
    session = await workspace.start(runner, projects[0].settings, 'app');
  });

  it('has a unit for each package with tests', async () => {
    expect((await session.list()).units).toEqual([
      { id: 'app/fee', files: ['app/fee/fee_test.go'] },
      { id: 'app/mixed', files: ['app/mixed/a_test.go', 'app/mixed/b_test.go'] },
    ]);
  });

  it('reports subtests, and runs the tests that a panic or an exit kept from running', async () => {
    const { outcomes, files } = await run('app/mixed');
    expect(outcomes).toEqual([
      'TestGroup > a/b: passed',
      'TestGroup > fails: assertion',
      'TestGroup > panics: exception',
      'TestExits: exception',
      'TestSkipped > row: skipped',
      'TestLater: passed',
    ]);
    expect(files[0].tests[2].failure).toMatchObject({ message: 'panic: negative', file: 'lib/rate/rate.go', line: 6 });
    expect(files.map(({ failure }) => failure?.kind)).toEqual(['exception', undefined]);
  });

  it('traces a package through other modules and the files that it opens, and measures coverage', async () => {
    const { trace, coverage } = await run('app/fee', { cover: ['lib/rate/rate.go'] });
    const { tree } = workspace;
    const effects = (files) =>
      files.map((file) => {
        const later = tree.with([[file, '// edited']]);
        return effectOf(tree.changesTo(later)[0], trace, { runner: 'go', dir: 'app' }, tree, later);
      });
    const reaching = ['app/fee/testdata/fee.txt', 'app/fee/off', 'app/fee/new_test.go', 'lib/rate/new.go', 'go.work'];
    expect(effects(reaching)).toEqual(reaching.map(() => 'whole'));
    expect(effects(['lib/rate/rate.go', 'lib/rate/rate_test.go', 'app/mixed/a_test.go'])).toEqual([
      'module',
      'none',
      'none',
    ]);
    const ran = (code) => reached(coverage['lib/rate/rate.go'], [RATE.indexOf(code), RATE.indexOf(code) + code.length]);
    expect(['return n', 'panic', 'return 7'].map(ran)).toEqual([true, false, false]);
  });

  it.each([
    ['missing', [], 'Nothing()'],
    ['missing', ['example.com/app/absent'], 'absent.F()'],
    ['syntax', [], 'if {'],
    ['syntax', [], 'unused := 1'],
    ['exception', [], 't.Errorf("%d", "vet objects")'],
  ])('hides every test of a package that does not build, as %s: %j %s', async (kind, imports, code) => {
    await session.update(
      workspace.lay({ 'app/fee/new_test.go': tests('fee', imports, `func TestNew(t *testing.T) { ${code} }`) }),
    );
    const { files, outcomes } = await run('app/fee');
    expect(outcomes).toEqual([]);
    expect(files.map(({ failure }) => [failure?.kind, failure?.file])).toEqual(
      files.map(() => [kind, 'app/fee/new_test.go']),
    );
  });

  it('places a syntax error in a file whose coverage is wanted', async () => {
    const conflicted = RATE.replace('\treturn n', '<<<<<<< HEAD\n\treturn n');
    await session.update(workspace.lay({ 'lib/rate/rate.go': conflicted }));
    const { failure } = await run('app/fee', { cover: new Set(['lib/rate/rate.go']) });
    expect(failure).toMatchObject({ kind: 'syntax', file: 'lib/rate/rate.go', line: 8 });
  });
});

it("takes Go's flags and packages from a test command", async () => {
  const project = await runner.configure({ dir: '.', testCommand: 'go test -v -tags unit -count 3 -short ./pkg/...' });
  expect(project.settings).toEqual({ buildFlags: ['-tags=unit'], testFlags: ['-short'], patterns: ['./pkg/...'] });
});
