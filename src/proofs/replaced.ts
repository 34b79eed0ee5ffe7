import type { Edits } from '../history/edits.ts';
import { codeOf } from '../ledger/observe.ts';
import type { TestRun, Transition } from '../ledger/types.ts';
import type { TestName } from '../runners/result-types.ts';
import { includesInOrder, includesRun, isLiteral, sameTokens } from '../syntax/kit/tokens.ts';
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
export function repeatsRewritten(
  givenUp: readonly Check[],
  rewrites: readonly Transition[],
  { source }: Edits,
): boolean {
  const rewritten = rewrites.flatMap(checksChangedBy);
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

/** Whether the values of `givenUp` went into a table, in which a red has since rewritten one of them. */
export function becameRewrittenRow(givenUp: readonly Check[], rewrites: readonly Transition[]): boolean {
  const valuesIn = (tokens: Tokens): string[] => tokens.filter(isLiteral).map((text) => text.replaceAll(/["\\]/g, ''));
  const wasRewritten = ({ subject, expected }: Check): boolean =>
    rewrites.some(({ before, after }) => {
      const [was = [], is = []] = [before, after].map((test) => (test ? valuesIn(codeOf(test)) : []));
      const wasThere = subtract(valuesIn([...subject, ...expected]), was).length === 0;
      const callsTheSame = before !== undefined && includesInOrder(codeOf(before), shapeOf(subject));
      return wasThere && callsTheSame && subtract(was, is).some((value) => valuesIn(expected).includes(value));
    });
  return givenUp.length > 0 && givenUp.every(wasRewritten);
}

/** Whether a test now throws, and makes a call of which one of these reds says that it must. */
export function isNowRefused(run: TestRun, reds: readonly TestRun[]): boolean {
  const refusals = reds
    .flatMap((test) => test.case?.checks ?? [])
    .filter(({ matcher }) => /throw|raise|reject/i.test(matcher));
  const makesCall = ({ subject }: Check): boolean => subject.some(isLiteral) && includesRun(codeOf(run), subject);
  return run.failure?.kind === 'exception' && refusals.some(makesCall);
}

/** The checks of a test that its later version does not have as they were. */
export function checksLostIn({ before, after }: Transition): Check[] {
  const spell = ({ subject, expected }: Check): string => [...subject, ...expected].join(' ');
  const kept = new Set(after?.case?.checks.map(spell));
  return before?.case?.checks.filter((check) => !kept.has(spell(check))) ?? [];
}

/** An edit that changes no check changes what they all rely on. */
function checksChangedBy(move: Transition): readonly Check[] {
  const lost = checksLostIn(move);
  return lost.length > 0 ? lost : (move.before?.case?.checks ?? []);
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
