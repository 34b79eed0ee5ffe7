import path from 'node:path';
import picomatch from 'picomatch';
import type { Workspace } from '../types.ts';
import type { Pattern, ReportedConfig } from './protocol.ts';

const SCRIPT = /\.[cm]?[jt]sx?$/;

/** The files that Playwright collects. Its own list is empty as soon as one of them does not load. */
export function findTestFiles({ projects }: ReportedConfig, filters: readonly string[], place: Workspace): string[] {
  const wanted = filters.map((filter) => new RegExp(filter.replace(/(:\d+){1,2}$/, ''), 'i'));
  const collectors = projects.map(({ testDir, testMatch, testIgnore }) => {
    const [matches, ignores] = [matcher(testMatch), matcher(testIgnore)];
    return (file: string): boolean => file.startsWith(testDir + path.sep) && matches(file) && !ignores(file);
  });
  return place.tree.find(SCRIPT).filter((name) => {
    const file = path.join(place.root, name);
    if (/(^|\/)node_modules\//.test(name) || (wanted.length > 0 && !wanted.some((one) => one.test(file)))) return false;
    return collectors.some((collects) => collects(file));
  });
}

function matcher(patterns: readonly Pattern[]): (file: string) => boolean {
  const expressions = patterns.map((pattern) =>
    typeof pattern === 'string'
      ? picomatch.makeRe(`**/${pattern.replace(/^(\*\*)?\//, '')}`, { dot: true, nocase: true })
      : new RegExp(pattern.source, pattern.flags),
  );
  return (file) => expressions.some((expression) => file.search(expression) >= 0);
}
