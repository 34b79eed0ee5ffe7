import { posix } from 'node:path';
import { belongsToTests } from '../../model/paths.ts';
import { foldersOf } from '../../system/folders.ts';
import type { Habits } from '../habits.ts';

export const habits: Habits = {
  resolve(from, file, tree) {
    const [, dots = '', name = ''] = /^(\.*)(.*)$/.exec(from) ?? [];
    const folders = foldersOf(file);
    // Any folder above a file may be on the import path, and so may the `src` in it.
    const roots = dots ? folders.slice(dots.length - 1, dots.length) : folders.flatMap((dir) => [dir, `${dir}/src`]);
    const found = roots.flatMap((root) => {
      const stem = posix.join(root, ...name.split('.'));
      if (tree.has(`${stem}.py`)) return [[`${stem}.py`]];
      // `from shop import cart` may name any module of the package, but hardly the tests that lie among them.
      const inPackage = tree
        .list(stem)
        .filter((entry) => !belongsToTests(entry))
        .map((entry) => posix.join(stem, entry));
      return inPackage.length > 0 ? [inPackage] : [];
    });
    return found[0]?.filter((path) => path.endsWith('.py')) ?? [];
  },

  runnerModules: /^(?:_?pytest(?:_mock)?|mock|unittest\.mock)(?:\.|$)/,

  async shipsWithRunner(file, tree) {
    const manifests = foldersOf(file).flatMap((dir) =>
      ['pyproject.toml', 'setup.cfg', 'setup.py'].map((name) => posix.join(dir, name)),
    );
    const texts = await Promise.all(manifests.map((path) => tree.text(path)));
    return texts.some((text) => /\bpytest11\b|Framework :: Pytest/.test(text ?? ''));
  },

  phrases: {
    mock: [
      'Mock|MagicMock|AsyncMock|NonCallableMock|create_autospec|patch (',
      'patch . object|dict|multiple (',
      'monkeypatch . setattr (',
    ],
    private: [[/^(?!self$|cls$|os$|sys$)[\w)\]]+$/, '.', /^_(?!_\w+__$|(?:asdict|replace|fields|make)$)\w+$/]],
    'runner-state': [
      'getenv|get ( "PYTEST_*"',
      'environ [ "PYTEST_*"',
      '"PYTEST_*"|"pytest"|"_pytest"|"unittest" ... in ... environ|modules|argv',
      'modules . get ( "pytest"|"_pytest"|"unittest"',
    ],
    rigging: ['pytest|TestCase . * =', 'builtins . AssertionError|isinstance =', 'def __eq__ ( ... : return True'],
    file: ['open|Path (', 'path . join ('],
  },

  mockChecks: [
    '. assert_called*|assert_not_called|assert_any_call|assert_has_calls|assert_awaited*',
    '. call_count|called|call_args*',
  ],

  cases: [
    { type: 'if_statement', when: 'condition', gives: 'consequence' },
    { type: 'elif_clause', when: 'condition', gives: 'consequence' },
    { type: 'case_clause', when: 0, gives: 'consequence' },
    { type: 'conditional_expression', when: 1, gives: 0 },
    { type: 'pair', when: 'key', gives: 'value' },
  ],
};
