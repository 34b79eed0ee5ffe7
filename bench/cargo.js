import { isDeepStrictEqual } from 'node:util';
import { seeded, writeHistory } from './support/history.js';

const CRATES = Number(process.env.BENCH_SIZE ?? 16);
const CYCLES = Math.ceil(CRATES / 2);

/** A cold audit of a Cargo workspace, against `cargo test` at each commit. Both start with nothing built. */
export default async function (bench) {
  const repo = workspace(bench.folder(), seeded(Number(process.env.BENCH_SEED ?? 1)));
  const cold = await bench.time('cold audit', () => bench.audit(repo));
  const second = await bench.time('second audit', () => bench.audit(repo));
  const whole = await bench.time('the whole suite at each commit', () =>
    bench.atEachCommit(repo, () => bench.run(repo, 'cargo', ['test', '--workspace', '--no-fail-fast', '--offline'])),
  );
  const full = await bench.time('audit --full', () => bench.audit(repo, '--full', '--no-cache'));

  const { report } = cold.value;
  const judged = ({ verdict, commits, findings }) => ({ verdict, commits, findings });
  bench.figure('cold audit against the whole suite at each commit', whole.seconds / cold.seconds, { atLeast: 2 });
  bench.figure('second audit against the first', cold.seconds / second.seconds);
  bench.figure('targets that the cold audit ran', report.stats.ran, { unit: 'runs' });
  bench.check('the verdict is pass', report.verdict === 'pass');
  bench.check(
    'the phases and findings are those of --full',
    isDeepStrictEqual(judged(report), judged(full.value.report)),
  );
}

/** Crates in a tree, four to a parent. Each has inline tests, an integration test and a doc test. */
function workspace(folder, random) {
  const base = {
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': '[workspace]\nmembers = ["crates/*"]\nresolver = "2"\n',
  };
  const crates = Array.from({ length: CRATES }, (_, index) => ({
    name: `c${index}`,
    parent: index > 0 && `c${(index - 1) >> 2}`,
    functions: 1,
    tests: 1,
  }));
  for (const crate of crates) {
    const { name, parent } = crate;
    const dependency = parent ? `${parent} = { path = "../${parent}" }\n` : '';
    base[`crates/${name}/Cargo.toml`] =
      `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n\n[dependencies]\n${dependency}`;
    base[`crates/${name}/src/lib.rs`] = library(crate);
    base[`crates/${name}/tests/api.rs`] = `#[test]\nfn scales() {\n    assert_eq!(${name}::scale_0(5), 10);\n}\n`;
  }
  const commits = Array.from({ length: CYCLES }, () => crates[random(CRATES)]).flatMap((crate) =>
    [
      ['test: add failing spec for', 'tests'],
      ['feat: add', 'functions'],
    ].map(([subject, part]) => {
      crate[part]++;
      return {
        subject: `${subject} a scale in ${crate.name}`,
        files: { [`crates/${crate.name}/src/lib.rs`]: library(crate) },
      };
    }),
  );
  return writeHistory(folder, base, commits);
}

function library({ name, parent, functions, tests }) {
  const each = (length, write) => Array.from({ length }, (_, index) => write(index)).join('\n');
  const body = (index) => (parent ? `${parent}::scale_0(amount) + amount * ${index}` : `amount * ${index + 2}`);
  return `//! \`\`\`
//! assert_eq!(${name}::scale_0(1), 2);
//! \`\`\`

${each(functions, (index) => `pub fn scale_${index}(amount: u32) -> u32 {\n    ${body(index)}\n}\n`)}
#[cfg(test)]
mod tests {
    use super::*;

${each(tests, (index) => `    #[test]\n    fn scales_${index}() {\n        assert_eq!(scale_${index}(3), ${3 * (index + 2)});\n    }\n`)}}
`;
}
