import type { Tree } from '../git/tree.ts';
import { changesProduct, type Edits } from '../history/edits.ts';
import { functionChanges, outermost } from '../history/functions.ts';
import { holdsLogic } from '../history/in-scope.ts';
import { codeOf, isFailing } from '../ledger/observe.ts';
import type { TestRun, Transition } from '../ledger/types.ts';
import { outcomeOn } from '../probes/reached.ts';
import { stubbedFiles } from '../probes/stub-tree.ts';
import type { Replay } from '../replay/replay.ts';
import { ownName } from '../syntax/declaration-diff.ts';
import { outlineOf } from '../syntax/index.ts';
import { isLiteral, isWord, joinTokens, sameTokens } from '../syntax/kit/tokens.ts';
import type { Declaration, TestCase, Tokens } from '../syntax/types.ts';
import { remember, subtract } from '../system/collections.ts';

/**
 * How an edited test follows the source, where it expects what it did. `same-values`: it only reaches the code in
 * another way. `other-inputs`: an interface has changed, and so have the values that the test passes in.
 */
export type Following = 'same-values' | 'other-inputs';

const compared = new WeakMap<Edits, Map<string, Promise<Following | undefined>>>();

/**
 * For a test that passed, and passes after an edit. `earlier` is its earlier version on the new source.
 * The caller knows that no check was dropped.
 */
export async function howItFollows(
  replay: Replay,
  { before, after, edited }: Transition,
  earlier: TestRun | undefined,
  edits: Edits,
): Promise<Following | undefined> {
  const bothPass = before?.lastSeen === 'passed' && !before.open && after?.outcome === 'passed';
  if (!edited || !bothPass || !changesProduct(edits)) return undefined;
  const following = await compareVersions(before, after, edits, earlier !== undefined && isFailing(earlier));
  // An earlier version that did not compile has shown nothing of the functions that changed.
  const needsStubs = following !== undefined && earlier?.outcome === 'failed';
  return needsStubs && !(await failsOnStubs(replay, after, edits)) ? undefined : following;
}

/**
 * Any test may name a value by a constant or a fixture, or gain an `await`.
 * One that `mustFollow` a new interface may also take an options object or a dependency.
 */
export function compareVersions(
  before: TestRun,
  after: TestRun,
  edits: Edits,
  mustFollow: boolean,
): Promise<Following | undefined> {
  // The rows of a table share their code, and there may be thousands.
  const key = [...[before, after].map(({ tree, file, case: own }) => [tree.id, file, own?.span]), mustFollow].join();
  const known = remember(compared, edits, () => new Map<string, Promise<Following | undefined>>());
  return remember(known, key, () => compareCode(before, after, edits, mustFollow));
}

async function compareCode(
  before: TestRun,
  after: TestRun,
  edits: Edits,
  mustFollow: boolean,
): Promise<Following | undefined> {
  const laterCode = await withFixtures(after, edits.after, edits);
  const laterWords = new Set(laterCode);
  const followRename = (token: string): string =>
    laterWords.has(token) ? token : (edits.source.renamed.get(token) ?? token);
  const earlierCode = (await withFixtures(before, edits.before, edits)).map(followRename);
  const [gained, lost] = [subtract(laterCode, earlierCode), subtract(earlierCode, laterCode)];
  // With all that code unchanged, it is data or a snapshot that was changed to fit.
  if (!before.case || !after.case || gained.length + lost.length === 0) return undefined;

  const named = await valuesNamed(gained, edits);
  const isElsewhere = (token: string): boolean => named.includes(token);
  if (!expectsTheSame(before.case, after.case, edits, isElsewhere)) return undefined;
  if (mustFollow && changesInterface(edits)) {
    if (computes(gained, after)) return undefined;
    const lostInputs = lost.filter((token) => isLiteral(token) && !isElsewhere(token) && !NO_INPUT.test(token));
    // A value that stood twice may now stand once, in a helper. The name of a mocked method may now be a key.
    const isKept = (value: string): boolean => laterWords.has(value) || gained.includes(value.slice(1, -1));
    return lostInputs.every(isKept) ? 'same-values' : 'other-inputs';
  }

  const calls = (tokens: Tokens): number =>
    tokens.filter((token, at) => isWord(token) && tokens[at + 1] === '(').length;
  const losesNothing = lost.every((token) => (isLiteral(token) ? isElsewhere(token) : !isWord(token)));
  const gainsNothing = !gained.some(isLiteral) && !holdsLogic(gained) && calls(laterCode) <= calls(earlierCode);
  return losesNothing && gainsNothing && after.case.checks.length <= before.case.checks.length
    ? 'same-values'
    : undefined;
}

/** A test's code, with the functions that it names in the support which the commit edits. */
async function withFixtures(test: TestRun, tree: Tree, { testing }: Edits): Promise<Tokens> {
  const own = codeOf(test);
  const edited = testing.filter(({ kind, before, after }) => kind !== 'test' && before && after);
  const outlines = await Promise.all(edited.map(({ path }) => outlineOf(tree, path)));
  const used = outlines
    .flatMap((outline) => outline?.declarations ?? [])
    .filter(({ kind, name }) => kind === 'function' && own.includes(name));
  return joinTokens([own, ...used.map(({ tokens }) => tokens)]);
}

/** A flag that may become a key, or the path of a module that is no longer mocked. */
const NO_INPUT = /^(?:true|false|"\.{1,2}\/.*|"\w+(?:\.\w+){2,}")$/;

/** Each check expects what an earlier one did, as written or by the name of a constant. It may also ask for no error. */
function expectsTheSame(
  earlier: TestCase,
  later: TestCase,
  { source }: Edits,
  isElsewhere: (token: string) => boolean,
): boolean {
  const spare = earlier.checks.map(({ expected }) => expected);
  const isSame = (was: Tokens, is: Tokens): boolean => {
    const lost = subtract(was, is).filter((token) => !is.includes(source.renamed.get(token) ?? ''));
    const namesAValue = lost.length > 0 && lost.every(isElsewhere) && !subtract(is, was).some(isLiteral);
    return (
      namesAValue ||
      (was.length === is.length && was.every((token, at) => [token, source.renamed.get(token)].includes(is[at])))
    );
  };
  const unmatched = later.checks.filter(({ expected, matcher }) => {
    const at = spare.findIndex((was) => isSame(was, expected));
    if (at >= 0) spare.splice(at, 1);
    return at < 0 && matcher !== 'noError';
  });
  return unmatched.length === 0;
}

async function failsOnStubs(replay: Replay, test: TestRun, edits: Edits): Promise<boolean> {
  const changed = (await functionChanges(edits)).filter((change) => change.changed);
  const functions = outermost(changed.map(({ after }) => after));
  const stubs = functions.length > 0 ? await stubbedFiles(test.tree, functions, 'junk', []) : undefined;
  return !stubs || (await outcomeOn(replay, test, test.tree.with(stubs))) !== 'passed';
}

/** The tokens of the constants and fixtures that the commit writes, and that `names` refer to. */
export async function valuesNamed(names: Tokens, { source, testing, after }: Edits): Promise<Tokens> {
  const support = await Promise.all(
    testing.filter(({ kind }) => kind !== 'test').map(({ path }) => outlineOf(after, path)),
  );
  const written = [
    ...source.diffs.flatMap(({ added, exposed }) => [...added, ...exposed]).filter(({ kind }) => kind === 'constant'),
    ...support.flatMap((outline) => outline?.declarations ?? []),
  ];
  return joinTokens(written.filter(({ name }) => names.includes(ownName(name))).map(({ tokens }) => tokens));
}

/** Some function takes other parameters or is now async, or a type has changed, or other code has taken its place. */
export function changesInterface({ source }: Edits): boolean {
  if (source.deleted.length > 0 && source.diffs.some(({ added }) => added.some(({ exported }) => exported)))
    return true;
  return source.diffs.some(({ gone, added, before }) =>
    added.some((later) => {
      const earlier = gone.find(({ name }) => name === later.name);
      if (later.kind === 'class' && earlier) return true;
      if (later.kind === 'function' && earlier) return !sameTokens(signature(earlier), signature(later));
      // A new constructor, or a new member of a type that was there.
      const isConstructor = /\.(?:constructor|__init__)$/.test(later.name);
      const isTypeMember = later.name.includes('.') && (later.kind !== 'function' || !later.tokens.includes('{'));
      return (isConstructor || isTypeMember) && before.some(({ name }) => later.name.startsWith(`${name}.`));
    }),
  );
}

/** A function's tokens up to its body, and whether it is a generator. */
function signature({ tokens }: Declaration): Tokens {
  let depth = 0;
  const body = tokens.findIndex((token) => {
    depth += Number(token === '(') - Number(token === ')');
    return depth === 0 && token === '{';
  });
  return [...tokens.slice(0, body), String(tokens.includes('yield'))];
}

/** The test now works on the result before it checks it, which could hide a different one. */
function computes(gained: Tokens, { case: source }: TestRun): boolean {
  const checked = joinTokens(source?.checks.flatMap(({ subject, expected }) => [subject, expected]) ?? []);
  return gained.some((token) => /^(?:[-+*/%?]|\|\||\?\?|or|if|try|catch)$/.test(token) && checked.includes(token));
}
