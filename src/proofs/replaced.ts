import type { Edits } from '../history/edits.ts';
import type { TestRun, Transition } from '../ledger/types.ts';
import type { TestName } from '../runners/result-types.ts';
import { sameTokens } from '../syntax/kit/tokens.ts';
import type { Check, Tokens } from '../syntax/types.ts';
import { subtract } from '../system/collections.ts';

const BRANCHES = new Set(['if', '?', 'switch', 'match', 'case', 'when', '&&', '||', 'and', 'or']);

/** Whether these tests, which a commit makes pass, check the very calls that `givenUp` did. */
export function isRestatedBy(givenUp: readonly Check[], reds: readonly TestRun[]): boolean {
  const stated = reds.flatMap((test) => test.case?.checks ?? []);
  const isRestated = ({ subject }: Check): boolean => stated.some((check) => sameTokens(check.subject, subject));
  return givenUp.length > 0 && givenUp.every(isRestated);
}

/**
 * Whether `givenUp` only repeated a check that a red has rewritten since: the same function, with other arguments that
 * fall in the same case. They do where they gave the same result, or where the code that `edits` changes had one case.
 */
export function repeatsRewritten(givenUp: readonly Check[], rewritten: readonly Check[], { source }: Edits): boolean {
  const hadOneCase = source.diffs.every(({ gone }) =>
    gone.every(({ tokens }) => !tokens.some((token) => BRANCHES.has(token))),
  );
  const repeats = ({ subject, expected }: Check): boolean =>
    rewritten.some(
      (check) =>
        sameTokens(shapeOf(check.subject), shapeOf(subject)) && (hadOneCase || sameTokens(check.expected, expected)),
    );
  return givenUp.length > 0 && givenUp.every(repeats);
}

/** Whether a commit edited a passing test so that it fails. */
export function rewritesPassingTest(move: Transition): boolean {
  return move.event === 'opened' && move.before?.lastSeen === 'passed' && !swapsRow(move);
}

/** Whether a failing row of a table took the place of one with which it shares no value. That is another case. */
export function swapsRow({ event, before, after }: Transition): boolean {
  if (event !== 'opened' || !before?.case?.pattern || !after?.case?.pattern) return false;
  const wordsIn = (name: TestName): string[] => name.join(' ').match(/[\p{L}\d_]+/gu) ?? [];
  const [was = [], is = []] = [before, after].map((row) => subtract(wordsIn(row.name), wordsIn(row.case?.name ?? [])));
  return was.length > 0 && !was.some((word) => is.includes(word));
}

/** The calls of an expression without their arguments: `vat()` for `vat(200)`. */
function shapeOf(tokens: Tokens): Tokens {
  let depth = 0;
  return tokens.filter((token) => (depth += Number(token === '(') - Number(token === ')')) === 0);
}
