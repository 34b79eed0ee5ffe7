import { contains } from '../syntax/spans.ts';
import { evenlySpread, groupBy } from '../system/collections.ts';
import type { Parameter, Signature } from './adapter.ts';
import type { Change } from './change.ts';
import { DeclaredTypes } from './declared.ts';
import { Expectations } from './expectations.ts';
import { Follower, type Owned } from './follow.ts';
import { keywordAt, placesIn, roleOf } from './places.ts';
import type { SourceFile } from './source.ts';
import { type Call, keyText, type CallStep } from './values.ts';
import { widened } from './widen.ts';

/** Each expected value is tried in so many of the tests' calls. */
const CALLS_FOR_A_VALUE = 3;

interface Pair {
  readonly before: Owned | undefined;
  readonly after: Owned;
}

/** Tells which of the later version's calls mean the same to the earlier version. */
export class Signatures {
  private readonly pairs: Pair[];
  /** The words that only the later version has, or undefined where the tests are as they were. */
  private readonly newWords: ReadonlySet<string> | undefined;
  private readonly expectations: Expectations;

  constructor({ before, after, edited, outdated }: Change, areTestsEdited: boolean, typed: readonly SourceFile[]) {
    const wordsOf = (definitions: Change['edited']): string[] => definitions.flatMap((one) => one.declaration.tokens);
    const oldWords = new Set(wordsOf(outdated));
    this.newWords = areTestsEdited ? new Set(wordsOf(edited).filter((word) => !oldWords.has(word))) : undefined;
    const earlier = before.flatMap(ownedIn);
    const changedFiles = new Set(before.map(({ file }) => file));
    this.pairs = after.flatMap(ownedIn).map((later) => {
      const namesakes = earlier.filter(({ owner, name }) => owner === later.owner && name === later.name);
      const inPlace = namesakes.filter(({ file }) => file === later.file);
      // A getter and its setter share a name, as do overloads.
      const unchanged = inPlace.find((one) => spell(one) === spell(later));
      const fallback = changedFiles.has(later.file) ? undefined : later;
      return { after: later, before: unchanged ?? inPlace[0] ?? namesakes[0] ?? fallback };
    });
    const later = this.pairs.map((pair) => pair.after);
    const untouched = later.filter(({ file }) => !changedFiles.has(file));
    this.expectations = new Expectations(
      { before: new Follower([...earlier, ...untouched]), after: new Follower(later) },
      new DeclaredTypes(typed.flatMap(({ namedTypes = [] }) => namedTypes)),
    );
  }

  /** False where the earlier version would take the arguments in another sense, or give its result in another way. */
  fits(call: Call, areCallersEdited: boolean): boolean {
    const areTestsEdited = this.newWords !== undefined;
    return this.pairsIn(call).every(({ before, after, step }) => {
      if (!before) return true;
      // Callers that stay as they were go on passing their arguments in the old order.
      const isReordered = (areTestsEdited || areCallersEdited) && movesParameter(before, after, step);
      return !isReordered && accepts(before, after, step, areTestsEdited);
    });
  }

  /** A function in the call gained or lost `async`. That is no change where both versions give a promise. */
  changesAsync(call: Call): boolean {
    return this.pairsIn(call).some(({ before, after }) => before && before.manner !== after.manner);
  }

  /** The call as earlier callers make it: without the optional arguments that only the later version takes. */
  withoutNewArguments(call: Call): Call {
    const steps = call.steps.map((step) => {
      const pairs = this.pairsFor(call, step);
      const isKept = (index: number): boolean => pairs.length === 0 || !pairs.every((one) => isAdded(one, step, index));
      const byPosition = step.args.length - (step.keywords?.length ?? 0);
      const args = step.args
        .filter((_, index) => isKept(index))
        .map((arg) => (arg.kind === 'call' ? this.withoutNewArguments(arg) : arg));
      const keywords = step.keywords?.filter((_, index) => isKept(byPosition + index));
      return { ...step, args, ...(keywords && { keywords }) };
    });
    return { ...call, steps };
  }

  /** The function has a new name or a new order of parameters. Or the tests were edited, and the call has a parameter or an option with a new name or type. */
  mayHaveNewMeaning(call: Call): boolean {
    if (this.pairsIn(call).some(({ before, after }) => !before && after.name === after.owner)) return true;
    if (this.pairsIn(call).some(({ before, after, step }) => before && movesParameter(before, after, step)))
      return true;
    const { newWords } = this;
    if (!newWords) return false;
    const isReworded = ({ before, after }: Pair): boolean =>
      before ? spell(before) !== spell(withoutAdditions(after, before)) : after.name === 'constructor';
    const keys = placesIn(call).flatMap(({ value }) =>
      value.kind === 'map' ? value.entries.map(([key]) => keyText(key)) : [],
    );
    return this.pairsIn(call).some(isReworded) || keys.some((key) => newWords.has(key) || newWords.has(`"${key}"`));
  }

  /** The roles in a call whose parameter has one of these types. */
  rolesOfType(call: Call, types: ReadonlySet<string>): string[] {
    return this.pairsIn(call).flatMap(({ after, step, holder }) =>
      step.args.flatMap((_, index) =>
        types.has(parameterAt(after, step, index)?.type ?? '') ? [roleOf(holder, step, index)] : [],
      ),
    );
  }

  /** The call without its last argument, where that may be left out. This tries the default value. */
  withDefault(call: Call): Call[] {
    const step = call.steps.at(-1);
    if (!step || step.args.length === 0) return [];
    const pairs = this.pairsFor(call, step);
    const isOptional = ({ before, after }: Pair): boolean =>
      [before, after].every((signature) => signature && parameterAt(signature, step, step.args.length - 1)?.isOptional);
    if (pairs.length === 0 || !pairs.every(isOptional)) return [];
    const shorter = { ...step, args: step.args.slice(0, -1), keywords: step.keywords?.slice(0, -1) };
    return [{ ...call, steps: call.steps.with(-1, shorter) }];
  }

  /** Calls like these with a type or an option that the source expects. Those that bear on the change come first. */
  widen(calls: readonly Call[], areCallersEdited: boolean): Call[] {
    const keepsCallers = !areCallersEdited && this.newWords === undefined;
    const offers = calls.flatMap((call) =>
      call.steps.flatMap((step, at) => {
        const [{ before, after } = {}, ...overloads] = this.pairsFor(call, step);
        if (!before || !after || overloads.length > 0 || step.how === 'get') return [];
        return this.expectations.of({ before, after }, keepsCallers).flatMap((expectation) => {
          const steps = widened(step, after.parameters, expectation);
          return steps.length > 0
            ? { expectation, calls: steps.map((one) => ({ ...call, steps: call.steps.with(at, one) })) }
            : [];
        });
      }),
    );
    return [...groupBy(offers, ({ expectation }) => expectation)]
      .sort(([a], [b]) => Number(b.isChanged) - Number(a.isChanged))
      .flatMap(([, own]) => evenlySpread(own, CALLS_FOR_A_VALUE).flatMap((offer) => offer.calls));
  }

  private pairsIn(call: Call): (Pair & { step: CallStep; holder: Call })[] {
    return placesIn(call).flatMap(({ value }) =>
      value.kind === 'call'
        ? value.steps.flatMap((step) => this.pairsFor(value, step).map((pair) => ({ ...pair, step, holder: value })))
        : [],
    );
  }

  /** The functions that a step may enter. One that its root does not define may be inherited from any class. */
  private pairsFor(call: Call, step: CallStep): Pair[] {
    if (call.file === '') return [];
    const names = step.name !== undefined ? [step.name] : step.how === 'new' ? [call.name, 'constructor'] : [call.name];
    const named = this.pairs.filter(({ after }) => names.includes(after.name));
    const own = named.filter(({ after }) => after.file === call.file && after.owner === call.name);
    return own.length > 0 || step.how === 'call' ? own : named;
  }
}

function parameterAt({ parameters }: Signature, step: CallStep, index: number): Parameter | undefined {
  const keyword = keywordAt(step, index);
  return keyword === undefined ? parameters[index] : parameters.find(({ name }) => name === keyword);
}

function accepts(before: Signature, after: Signature, step: CallStep, areTestsEdited: boolean): boolean {
  const [earlier, later] = [before.parameters, after.parameters];
  const byPosition = step.args.length - (step.keywords?.length ?? 0);
  const keepsItsForm = (parameter: Parameter, index: number): boolean => {
    const forms = [earlier[index]?.form, parameter.form];
    // From `{ strict }` to `options` is the same argument, where the tests did not have to change.
    return forms[0] === forms[1] || (!areTestsEdited && forms.includes('plain') && forms.includes('pattern'));
  };
  const lostRequired = earlier.slice(later.length).some(({ isOptional }) => !isOptional);
  const isPlainOrAsync = ({ manner }: Signature): boolean => manner === '' || manner === 'async';
  const isTakenAlike = before.manner === after.manner || [before, after].every(isPlainOrAsync);
  return isTakenAlike && !lostRequired && later.slice(0, byPosition).every(keepsItsForm);
}

/** An argument that is passed by position goes to a parameter that had another place. */
function movesParameter(before: Signature, after: Signature, step: CallStep): boolean {
  const byPosition = step.args.length - (step.keywords?.length ?? 0);
  return after.parameters.slice(0, byPosition).some((parameter, index) => {
    const formerPlace = before.parameters.findIndex(({ name }) => name === parameter.name);
    return formerPlace !== index && formerPlace !== -1;
  });
}

/** The later signature, less the optional parameters that were added at its end. */
function withoutAdditions(after: Signature, before: Signature): Signature {
  const count = before.parameters.length;
  const isAddition = ({ name, isOptional }: Parameter): boolean =>
    isOptional && before.parameters.every((earlier) => earlier.name !== name && earlier.form !== 'rest');
  return after.parameters.slice(count).every(isAddition)
    ? { ...after, parameters: after.parameters.slice(0, count) }
    : after;
}

function isAdded({ before, after }: Pair, step: CallStep, index: number): boolean {
  const parameter = parameterAt(after, step, index);
  return (
    before !== undefined && parameter !== undefined && !withoutAdditions(after, before).parameters.includes(parameter)
  );
}

function spell({ manner, parameters }: Signature): string {
  return JSON.stringify([manner, parameters.map(({ name, type }) => [name, type])]);
}

function ownedIn({ file, roots, signatures }: SourceFile): Owned[] {
  return signatures.map((signature) => {
    const root = roots.find(({ span }) => contains(span, signature.span));
    return { ...signature, file, name: signature.name || (root?.name ?? ''), owner: root?.name ?? '' };
  });
}
