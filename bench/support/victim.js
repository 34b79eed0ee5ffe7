// A small repository with work in hand, and the commands that are killed in it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ENV, TDD } from './bench.js';
import { writeHistory } from './history.js';
import { linkModules } from './layered.js';

const MANIFESTS = {
  'node:test': { type: 'module', scripts: { test: 'node --test' } },
  vitest: { type: 'module', scripts: { test: 'vitest run' }, devDependencies: { vitest: '^4' } },
};
const AGENT = `cat > /dev/null
case $TDD_ROLE in
  tester) cp "\${0%/*}/$TDD_STEP.test.js" test/ ;;
  implementer) cp "\${0%/*}/$TDD_STEP.js" src/ ;;
  *) echo '{ "approved": true }' ;;
esac
`;
const STEPS = ['first', 'second'];

const tdd = (...args) => [process.execPath, TDD, ...args];
const audit = (head) => ({
  command: () => tdd('audit', `main..${head}`, '--format', 'json'),
  answer: (_, stdout) => JSON.parse(stdout).commits.map(({ phase }) => phase),
});
const commit = (subject) => ({
  command: () => ['git', 'commit', '-q', '-m', subject],
  answer: ({ git }) => [git('log', '-1', '--format=%s')],
});
const push = (branch) => ({
  command: () => ['git', 'push', '-q', 'origin', branch],
  answer: ({ git }) => git('ls-remote', 'origin').match(/(?<=heads\/)\w+/g),
});

/** Each has a `command`, and an `answer` to read once that has ended. `right` is the exit code, then that answer. */
export const SCENES = {
  'an audit that passes': { ...audit('work'), right: [0, 'red', 'green'] },
  'an audit that fails': { ...audit('unproven'), right: [1, 'red', 'green', 'unproven'] },
  'a commit that is taken': { ...commit('test: add failing spec for it'), right: [0, 'test: add failing spec for it'] },
  'a commit that is stopped': {
    ...commit('refactor: tidy up'),
    staged: { 'src/double.js': 'export const double = (x) => x;\n' },
    right: [1, 'feat: triple'],
  },
  'a push that is taken': { ...push('work'), right: [0, 'main', 'work'] },
  'a push that is stopped': { ...push('unproven'), right: [1, 'main'] },
  'a run': {
    command: ({ root }) =>
      fs.existsSync(path.join(root, '.tdd-state.json'))
        ? tdd('run', '--resume')
        : tdd('run', '--plan', '../plan.json', '--branch', 'result'),
    // The two steps run at once, and either may land first.
    answer: ({ git }) => git('log', '--format=%s', 'work..result').match(/^\S+/gm)?.sort() ?? [],
    right: [0, 'feat(first):', 'feat(second):', 'test(first):', 'test(second):'],
  },
};

/** Builds it in `folder`, with hooks, a remote, a stash, a staged red, an unstaged edit and an untracked file. */
export function createVictim(folder, runner = 'node:test') {
  const [root, temp, saved] = ['repo', 'temp', 'saved'].map((name) => path.join(folder, name));
  for (const place of [root, temp]) fs.mkdirSync(place);
  const env = { ...ENV, TMPDIR: temp };
  const exec = (program, ...args) => execFileSync(program, args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' });
  const git = (...args) => exec('git', ...args).trim();
  const write = (files) => Object.entries(files).map(([file, text]) => fs.writeFileSync(path.join(root, file), text));
  const code = (name, factor, at = 'src') => ({
    [`${at}/${name}.js`]: `export const ${name} = (x) => x * ${factor};\n`,
  });
  const spec = (name, factor, at = 'test') => ({
    [`${at}/${name}.test.js`]: `import assert from 'node:assert/strict';
import { test } from '${runner}';
import { ${name} } from '../src/${name}.js';
test('${name} multiplies', () => assert.equal(${name}(7), ${7 * factor}));
`,
  });

  const policy = { agent: { kind: 'command', command: ['sh', path.join(folder, 'agent.sh')] } };
  const base = {
    '.gitignore': 'node_modules\n',
    '.tdd.config.json': JSON.stringify(policy),
    'package.json': JSON.stringify(MANIFESTS[runner]),
    'README.md': 'Sums.\n',
  };
  writeHistory(root, { ...base, ...code('double', 2), ...spec('double', 2) }, [
    { subject: 'test: add failing spec for triple', files: spec('triple', 3) },
    { subject: 'feat: triple', files: code('triple', 3) },
    { subject: 'feat: halve', files: code('halve', 0.5) },
  ]);
  git('branch', 'unproven');
  git('reset', '-q', '--hard', 'HEAD~');
  git('init', '-q', '--bare', '.git/remote');
  git('remote', 'add', 'origin', path.join(root, '.git/remote'));
  git('push', '-q', 'origin', 'main');
  if (runner === 'vitest') linkModules(root, ['vitest']);
  exec(...tdd('install'));

  write({ 'README.md': 'Stashed.\n' });
  git('stash', '-q');
  write(spec('tenfold', 10));
  git('add', 'test');
  write({ 'README.md': 'Not staged.\n', 'notes.txt': 'Not tracked.\n', '../agent.sh': AGENT });
  write({ '../plan.json': JSON.stringify({ steps: STEPS.map((id) => ({ id, title: `Add ${id}` })) }) });
  for (const id of STEPS) write({ ...code(id, 4, '..'), ...spec(id, 4, '..') });

  const copy = (from, to) => {
    fs.rmSync(to, { recursive: true, force: true });
    fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  };
  copy(root, saved);
  const setUp = ({ staged = {} }) => {
    copy(saved, root);
    write(staged);
    git('add', 'src');
  };
  return { folder, root, temp, env, git, setUp };
}

/** All that is the user's. What a run is documented to leave is not. */
export function belongings({ root, git }) {
  const files = git('ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0').filter(Boolean);
  return {
    files: files.map((file) => [file, fs.readFileSync(path.join(root, file), 'utf8')]),
    index: git('ls-files', '--stage'),
    head: git('symbolic-ref', 'HEAD'),
    refs: git('for-each-ref')
      .replaceAll(/^.*\trefs\/(tdd\/.*|heads\/result)$\n?/gm, '')
      .trim(),
    config: git('config', '--local', '--list'),
    worktrees: git('worktree', 'list'),
    fsck: git('fsck', '--no-dangling'),
    locks: fs
      .readdirSync(path.join(root, '.git'), { recursive: true })
      .filter((file) => /^(?!tdd).*\.lock$/.test(file)),
  };
}
