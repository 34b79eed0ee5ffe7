import type { Policy } from '../config/schema.ts';
import type { Claim } from '../model/report.ts';
import { onlyObeysLinter } from './lint-subject.ts';

const TICKET = /^(?:[[(]?(?:[a-z][a-z0-9]*-|#)\d+[\])]?[\s:,|-]*)+/i;
/** `tdd(red): …` and `TDD red: …` */
const STEP = /^tdd[\s(/-]+(red|green|refactor)\)?(?=\s*:)/i;
const SCOPE = /^(\w+)\s*\([^)]*\)/;
const LEADING_EMOJI = /^(?:\p{Extended_Pictographic}|\ufe0f|:\w+:|\s)+/u;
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
    /^(?:optimi[sz]e[sd]?|speed up|improve[sd]? (?:the )?performance)(?![\w-])/i,
  ],
};

/** What a subject says that its commit is. The policy's patterns come first. */
export function claimOf(subject: string, patterns: Policy['subjects']): Claim | null {
  const claims = ['red', 'green', 'refactor'] as const;
  const byPolicy = claims.find((claim) => patterns[claim].some((source) => new RegExp(source, 'iu').test(subject)));
  if (byPolicy) return byPolicy;

  const bare = subject.trim().replace(TICKET, '').replace(STEP, '$1');
  // Another emoji, as gitmoji puts one, may stand before the words.
  const withoutEmoji = bare.replace(LEADING_EMOJI, '').replace(TICKET, '');
  for (const form of [bare, withoutEmoji].map((text) => text.replace(SCOPE, '$1'))) {
    if (onlyObeysLinter(form)) return 'refactor';
    const claim = claims.find((one) => CLAIMS[one].some((pattern) => pattern.test(form)));
    if (claim) return claim;
  }
  return null;
}

/** The reason for each rule that the message's `Tdd-Waive` trailers name. */
export function waiversOf(message: string): Map<string, string> {
  const trailers = message.matchAll(/^[ \t]*Tdd-Waive[ \t]*:[ \t]*([\w-]+)[ \t:,–—-]*(.*)$/gim);
  return new Map([...trailers].map(([, rule = '', reason = '']) => [rule.toLowerCase(), reason.trim()]));
}
