import { execFileSync } from 'node:child_process';

/**
 * Writes a repository with fixed commit ids: `base` on `main`, then `commits` on `work`, which is checked out.
 * `base` maps paths to texts, and each commit is `{ subject, files }`, where a null text deletes.
 */
export function writeHistory(folder, base, commits, secondsApart = 60) {
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const stream = [{ subject: 'chore: set up the project', files: base }, ...commits].map(({ subject, files }, index) =>
    [
      `commit refs/heads/${index === 0 ? 'main' : 'work'}\n`,
      `committer Dev <dev@example.com> ${1_700_000_000 + index * secondsApart} +0000\n`,
      data(subject),
      index === 1 ? 'from refs/heads/main\n' : '',
      ...Object.entries(files).map(([file, text]) =>
        text === null ? `D ${file}\n` : `M 644 inline ${file}\n${data(text)}`,
      ),
    ].join(''),
  );
  const git = (args, input) => execFileSync('git', args, { cwd: folder, input });
  git(['init', '-q', '-b', 'main']);
  git(['fast-import', '--quiet'], stream.join(''));
  git(['checkout', '-q', '-f', commits.length > 0 ? 'work' : 'main']);
  return folder;
}

/** A seeded source of whole numbers below `bound`. */
export function seeded(seed) {
  let state = seed * 7919 + 1;
  return (bound) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  };
}
