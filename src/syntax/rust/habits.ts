import { posix } from 'node:path';
import { foldersOf } from '../../system/folders.ts';
import type { Habits } from '../habits.ts';

export const habits: Habits = {
  resolve(from, file, tree) {
    const [first = '', ...rest] = from.split('::');
    const crate = foldersOf(file).find((folder) => tree.has(posix.join(folder, 'Cargo.toml'))) ?? '.';
    const source = posix.join(crate, 'src');
    const own = /(^|\/)(mod|lib|main)\.rs$/.test(file) ? posix.dirname(file) : file.replace(/\.rs$/, '');
    const start = { crate: source, self: own, super: posix.dirname(own) }[first] ?? posix.join(own, first);
    // The path ends in items, so the longest part of it that names a file is the module.
    const stems = rest.map((_, dropped) => posix.join(start, ...rest.slice(0, rest.length - dropped)));
    return [...stems, start]
      .flatMap((stem) => [`${stem}.rs`, `${stem}/mod.rs`])
      .filter((path) => tree.has(path))
      .slice(0, 1);
  },
  // Test libraries are dev-dependencies, which Cargo keeps from source.
  runnerModules: /^test::/,
  phrases: {
    mock: ['Mock* :: new|default (', '. returning|return_const|return_once ('],
    'runner-state': [
      'cfg ! ( test )',
      'cfg ! ( not ( test',
      '# [ cfg ( not ( test ) ) ] pub|fn',
      'var|var_os ( "RUST_TEST_*"|"NEXTEST*"|"CARGO_TARGET_TMPDIR"|"LLVM_PROFILE_FILE"',
    ],
    file: [
      'include_str|include_bytes|include ! (',
      'read_to_string|read|read_dir (',
      'File :: open (',
      'Path|PathBuf :: new|from (',
    ],
  },
  mockChecks: ['. checkpoint'],
  cases: [
    { type: 'if_expression', when: 'condition', gives: 'consequence' },
    { type: 'match_arm', when: 'pattern', gives: 'value' },
  ],
};
