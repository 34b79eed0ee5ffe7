import path from 'node:path';
import picomatch from 'picomatch';

// What a path alone says of a file. What a runner collects, and the policy, outrank it.

const CODE = new Set(
  `js jsx mjs cjs ts tsx mts cts vue svelte astro coffee py pyx go rs java kt kts scala groovy clj cljs rb php cs fs vb ex
  exs erl c h cc cpp cxx hpp hh m mm swift dart lua pl pm r jl zig nim hs ml elm sol sh bash zsh ps1 sql wat`.split(
    /\s+/,
  ),
);
const PROSE =
  /\.(md|markdown|mdx|rst|adoc)$|(^|\/)(readme|licen[cs]e|changelog|notice|authors|copying)(\.txt)?$|^docs?\/.*\.txt$/i;
const TEST_NAME = /([._-](test|spec|cy|e2e)s?(-d)?\.|^test[_-].*\.|^tests?\.)\w+$|[a-z0-9]Tests?\.(java|kt|cs|php)$/;
/** Only tests have these extensions. */
const TEST_EXTENSION = /\.(t|bats|phpt)$/;
/** In these languages `api_spec.go` and the like are ordinary source. */
const OWN_TEST_NAMES: Record<string, RegExp> = { '.go': /_test\.go$/, '.py': /^test_|(^|_)tests?\.py$/ };
const TEST_FOLDER = /(^|\/)(tests?|__tests?__|__specs?__|[\w.]+\.Tests?)\/|^(specs?|e2e|cypress)\//i;
const SUPPORT =
  /(^|\/)(__(mocks|fixtures|snapshots)__|test[-_]?(data|utils?|helpers?|support|fixtures))(\/|\.\w+$)|^fixtures\/|\.snap$|\.(tst|bench|stories)\.\w+$|(^|\/)conftest\.py$/i;

export function isCode(file: string): boolean {
  return CODE.has(path.extname(file).slice(1).toLowerCase());
}

export function isProse(file: string): boolean {
  return PROSE.test(file);
}

export function isTestName(file: string): boolean {
  if (TEST_EXTENSION.test(file)) return true;
  return isCode(file) && (OWN_TEST_NAMES[path.extname(file)] ?? TEST_NAME).test(path.basename(file));
}

export function looksLikeTest(file: string): boolean {
  return isTestName(file) || (isCode(file) && TEST_FOLDER.test(file));
}

/** Tests, and the helpers, fixtures, snapshots and mocks that go with them. */
export function belongsToTests(file: string): boolean {
  return looksLikeTest(file) || TEST_FOLDER.test(file) || SUPPORT.test(file);
}

/** Matches the files that a list of globs in the policy names, and those in the folders that it names. */
export function listedIn(globs: readonly string[]): (file: string) => boolean {
  const tidy = globs
    .map((glob) =>
      glob
        .trim()
        .replace(/^\.?\//, '')
        .replace(/\/$/, ''),
    )
    .filter(Boolean);
  return picomatch([...tidy, ...tidy.map((glob) => `${glob}/**`)], { dot: true });
}
