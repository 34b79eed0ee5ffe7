const wordsIn = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

const LINTERS = wordsIn(`
  lint lints linter linters linting eslint prettier biome oxlint ruff black isort pyupgrade flake8 pylint pep8
  clippy rustfmt gofmt gofumpt golint golangci-lint staticcheck mypy pyright rubocop checkstyle shellcheck`);
/** These warnings are a linter's in all but name. */
const TOOLS_WARNINGS = /\b(?:compiler|deprecation) warnings?\b/g;

/** What else a subject may say, and still say no more than "I did as the linter asked". */
const PLAIN_WORDS = wordsIn(`
  address appease apply applied autofix chore clean cleanup enforce fix fixed fixes format formatted formatting
  make please reformat resolve run ran satisfy silence up
  migrate replace switch
  changes ignore minor or suggested trivial
  check checks code codebase complaints error errors files findings happy issue issues pedantic problems
  rule rules source style suggestions violations warning warnings
  a all and by for from more on remaining some the to using with`);

/** `UP031`, `B`, `no-unused-vars`, `manual_let_else`, or the number of a pull request. */
const RULE_NAME = /[\d_-]|^.$/;

/**
 * Whether a subject says only that a linter was obeyed, as "Fix flake8 warnings" does. Any other word may describe
 * behaviour, as in "eslint: add a rule", since the project may itself be a linter.
 */
export function onlyObeysLinter(subject: string): boolean {
  const words =
    subject
      .toLowerCase()
      .replaceAll(TOOLS_WARNINGS, 'lint')
      .match(/[\p{L}\d][\p{L}\d_-]*/gu) ?? [];
  const isLinter = (word: string): boolean => LINTERS.has(word);
  return words.some(isLinter) && words.every((word) => isLinter(word) || PLAIN_WORDS.has(word) || RULE_NAME.test(word));
}
