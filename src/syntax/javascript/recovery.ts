import type { TestCase } from '../types.ts';
import { unescape } from './literals.ts';
import type { Script } from './script.ts';

const OPENING =
  /^([ \t]*)(x?)f?(it|test|specify|describe|suite|context)((?:\.\w+)*)\(\s*(['"`])((?:\\.|(?!\5)[^\\\n])*)/gm;

/**
 * The tests of a file with a syntax error. The parser may have lost tests or the suites around them, so lines that
 * open one are read as well, and nested by their indentation.
 */
export function recoverTests({ root }: Script, parsed: readonly TestCase[]): TestCase[] {
  const { source } = root;
  const tests = new Map(parsed.map((test) => [test.span[0], test]));
  const openings = [...source.text.matchAll(OPENING)];
  let suites: { indent: number; title: string }[] = [];
  for (const [index, opening] of openings.entries()) {
    const [, margin = '', skipped, word = '', modifiers = '', , rawTitle = ''] = opening;
    const title = unescape(rawTitle);
    suites = suites.filter((suite) => suite.indent < margin.length);
    if (/describe|suite|context/.test(word + modifiers)) {
      suites.push({ indent: margin.length, title });
      continue;
    }
    const span = [opening.index + margin.length, openings[index + 1]?.index ?? source.text.length] as const;
    const name = [...suites.map((suite) => suite.title), title];
    const known = tests.get(span[0]);
    if (known) {
      if (!known.pattern) tests.set(span[0], { ...known, name });
    } else if (!/\.(?:step|before|after)/.test(modifiers)) {
      const body = source.text.slice(opening.index + opening[0].length + 1, span[1]).match(/[\w$]+|\S/g) ?? [];
      const marker = skipped || /\.(?:skip|todo)/.test(modifiers) ? 'skip' : undefined;
      tests.set(span[0], {
        name,
        pattern: undefined,
        line: source.lineAt(span[0]),
        span,
        body,
        context: [],
        checks: [],
        marker,
        unmark: [],
      });
    }
  }
  return [...tests.values()].toSorted((a, b) => a.span[0] - b.span[0]);
}
