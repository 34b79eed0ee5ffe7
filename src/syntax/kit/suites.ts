import { ANY, namePattern, type Title } from './names.ts';
import type { FoundTest } from './test-cases.ts';

/** What a test inherits from the `describe` blocks, loops and modules around it. */
export interface Suite extends Pick<FoundTest, 'setting' | 'helpers' | 'marks'> {
  readonly titles: readonly Title[];
}

export const TOP_LEVEL: Suite = { titles: [], setting: [], helpers: new Map(), marks: [] };

/** `outer`, with what a block inside it adds. An inner helper hides an outer one of the same name. */
export function nested<S extends Suite>(outer: S, added: Partial<Suite>): S {
  const { titles, setting, helpers, marks } = { ...TOP_LEVEL, ...added };
  return {
    ...outer,
    titles: [...outer.titles, ...titles],
    setting: [...outer.setting, ...setting],
    helpers: helpers.size > 0 ? new Map([...outer.helpers, ...helpers]) : outer.helpers,
    marks: [...outer.marks, ...marks],
  };
}

/** The name of a test with these titles. It needs a pattern if one of them is computed, or if it `repeats`. */
export function namedAfter(titles: readonly Title[], repeats = false): Pick<FoundTest, 'name' | 'pattern'> {
  const patterns = titles.map(({ pattern }) => pattern);
  const isComputed = repeats || patterns.some((pattern) => pattern.includes(ANY));
  return { name: titles.map(({ text }) => text), pattern: isComputed ? namePattern(patterns) : undefined };
}
