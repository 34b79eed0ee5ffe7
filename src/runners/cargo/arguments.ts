import type { CargoProject } from './types.ts';

type Settings = CargoProject['settings'];

/** Options that change how the code is compiled. Those that choose packages and targets are left out: all are run. */
const FOR_CARGO =
  /^(-r|--release|--all-features|--no-default-features|--locked|-F.*|--(features|profile|config|target)(=.*)?)$/;
/** Options of nextest that decide which tests run, and how. */
const FOR_NEXTEST =
  /^(-P.*|--(profile|config-file|retries|run-ignored|test-threads)(=.*)?|-j.*|--ignore-default-filter)$/;
const FILTER = /^(?:-E=?|--filterset=|--filter-expr=)(.*)/s;
const TAKES_VALUE =
  /^(-[FPEj]|--(features|(cargo-)?profile|config(-file)?|target|retries|run-ignored|test-threads|filterset|filter-expr))$/;
/** The results are read from the harness's own format, with output captured. */
const CHANGES_OUTPUT = /^(-q|--quiet|--no-?capture|--show-output|--format=.*)$/;

export const CHOOSES_PROFILE = /^(-r|--release|--profile)\b/;

/** What matters to a replay in `cargo test ...` or `cargo nextest run ...`. */
export function settingsOf(words: readonly string[]): Settings {
  const cut = words.includes('--') ? words.indexOf('--') : words.length;
  const options = withValues(words.slice(0, cut));
  const testArgs = words.slice(cut + 1).filter((word) => !CHANGES_OUTPUT.test(word));
  if (words[1] !== 'nextest') return { cargoArgs: options.filter((word) => FOR_CARGO.test(word)), testArgs };

  // To nextest, `--profile` is a profile of its own, and Cargo's is `--cargo-profile`.
  const cargoArgs = options
    .filter((word) => !FOR_NEXTEST.test(word))
    .map((word) => word.replace(/^--cargo-profile=/, '--profile='))
    .filter((word) => FOR_CARGO.test(word));
  const args = options.filter((word) => FOR_NEXTEST.test(word));
  const filters = options.flatMap((word) => FILTER.exec(word)?.[1] ?? []);
  return { cargoArgs, testArgs, nextest: { args, filters } };
}

/** The value of the last option with one of these names. */
export function valueOf(options: readonly string[], name: RegExp): string | undefined {
  return options.findLast((word) => name.test(word))?.replace(name, '');
}

/** Makes one word of each option and its value: `--features=a`, `-Fa`. */
function withValues(words: readonly string[]): string[] {
  const joined: string[] = [];
  for (const word of words) {
    const last = joined.at(-1) ?? '';
    if (TAKES_VALUE.test(last)) joined[joined.length - 1] = last.startsWith('--') ? `${last}=${word}` : last + word;
    else joined.push(word);
  }
  return joined;
}
