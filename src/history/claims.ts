import type { Policy } from '../config/schema.ts';
import type { Claim } from '../model/report.ts';

const TICKET = /^(?:[[(]?(?:[a-z][a-z0-9]*-|#)\d+[\])]?[\s:,|-]*)+/i;
/** `tdd(red): …` and `TDD red: …` */
const STEP = /^tdd[\s(/-]+(red|green|refactor)\)?(?=\s*:)/i;
const SCOPE = /^(\w+)\s*\([^)]*\)/;
/** To obey one of these is to claim what `lint:` does. */
const LINTERS = 'lint(?:ers?|s)?|eslint|prettier|biome|ruff|pyupgrade|flake8|clippy|rustfmt|gofmt|gofumpt|staticcheck';
const CLAIMS: Record<Claim, RegExp[]> = {
  red: [
    /^(?:🔴|:?red_circle:)/iu,
    /^(?:red\s*!?\s*:|\[red\])/i,
    /^(?:add|write)\w*\s+(?:an?\s+)?failing\s+(?:\w+\s+)?(?:test|spec)/i,
    // "test: fix the failing spec" names a failure without claiming one.
    /^tests?\b(?![\s!:]*(?:fix|repair)).*(?<![\p{L}\d-])(?:failing|red)(?![\p{L}\d-])/iu,
  ],
  green: [
    /^(?:🟢|:?green_circle:)/iu,
    /^(?:green\s*!?\s*:|\[green\])/i,
    /^(?:feat|feature|fix(?:e[sd])?|implement(?:s|ed)?)(?![\w-])/i,
  ],
  refactor: [
    /^(?:♻|:?recycle:)/iu,
    /^\[refactor\]/i,
    /^(?:refactor(?:s|ed|ing)?(?![\w-])|(?:perf|style|lint)\s*!?\s*:)/i,
    new RegExp(`^(?:chore\\s*:\\s*)?(?:(?:apply|enforce|run|resolve|satisfy)\\b.*\\b)?(?:${LINTERS})\\b`, 'i'),
  ],
};

/** What a subject says that its commit is. The policy's patterns come first. */
export function claimOf(subject: string, patterns: Policy['subjects']): Claim | null {
  const claims = ['red', 'green', 'refactor'] as const;
  const bare = subject.trim().replace(TICKET, '').replace(STEP, '$1');
  // Another emoji, as gitmoji puts one, may stand before the words.
  const forms = [bare, bare.replace(/^(?:\p{Extended_Pictographic}|\ufe0f|:\w+:|\s)+/u, '').replace(TICKET, '')];
  return (
    claims.find((claim) => patterns[claim].some((source) => new RegExp(source, 'iu').test(subject))) ??
    forms.flatMap((form) =>
      claims.filter((claim) => CLAIMS[claim].some((one) => one.test(form.replace(SCOPE, '$1')))),
    )[0] ??
    null
  );
}

/** The reason for each rule that the message's `Tdd-Waive` trailers name. */
export function waiversOf(message: string): Map<string, string> {
  const trailers = message.matchAll(/^[ \t]*Tdd-Waive[ \t]*:[ \t]*([\w-]+)[ \t:,–—-]*(.*)$/gim);
  return new Map([...trailers].map(([, rule = '', reason = '']) => [rule.toLowerCase(), reason.trim()]));
}
