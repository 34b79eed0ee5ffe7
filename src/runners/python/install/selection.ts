import { isDeepStrictEqual } from 'node:util';
import { nameIn } from '../project/packages.ts';
import type { Subject } from './types.ts';

/** The extras and dependency groups to install. */
export interface Selection {
  readonly extras: readonly string[];
  readonly groups: readonly string[];
}

/** `full` is tried first. Where its parts conflict or do not build, `least` is what the tests surely need. */
export interface Selections {
  readonly full: Selection;
  readonly least: Selection;
}

export const FOR_TESTS = /^(?:(?:unit|py)-?)?test(?:s|ing)?$/;
export const FOR_DEVELOPMENT = /^dev(?:el(?:op(?:ment)?)?)?$/;
const FOR_TOOLS =
  /^(?:docs?|documentation|lint\w*|style|format\w*|typ(?:es|ing|e-?check\w*)|mypy|pre-commit|release|build|publish|bench\w*)(?:-|$)/;

/** Chooses among the extras and groups that a project declares. */
export function select(declared: Selection, { asked, tox }: Subject): Selections {
  const isUntold = !asked && !tox && !declared.extras.some((name) => FOR_TESTS.test(nameIn(name)));
  const wanted = isUntold ? ['*'] : [...(asked?.extras ?? []), ...(tox?.otherExtras ?? [])];
  const extras = choose(declared.extras, tox?.extras, wanted);
  const groups = choose(declared.groups, tox?.groups, asked?.groups);
  const hasTestList = extras.tests.length + groups.tests.length > 0;
  return {
    full: { extras: extras.all, groups: groups.all },
    least: hasTestList
      ? { extras: extras.tests, groups: groups.tests }
      : { extras: extras.development, groups: groups.development },
  };
}

export function inOrder({ full, least }: Selections): Selection[] {
  return isDeepStrictEqual(full, least) ? [full] : [full, least];
}

/** `--extra a --extra b`. */
export function repeated(option: string, values: readonly string[]): string[] {
  return values.flatMap((value) => [option, value]);
}

function choose(
  declared: readonly string[],
  byTox: readonly string[] = [],
  byScripts: readonly string[] = [],
): Record<'tests' | 'development' | 'all', string[]> {
  const where = (holds: (name: string) => boolean): string[] => declared.filter((name) => holds(nameIn(name)));
  const isForTests = (name: string): boolean => FOR_TESTS.test(name) || byTox.map(nameIn).includes(name);
  const isAsked = (name: string): boolean =>
    !FOR_TOOLS.test(name) && (byScripts.includes('*') || byScripts.map(nameIn).includes(name));
  return {
    tests: where(isForTests),
    development: where((name) => FOR_DEVELOPMENT.test(name)),
    all: where((name) => isForTests(name) || FOR_DEVELOPMENT.test(name) || isAsked(name)),
  };
}
