import { posix } from 'node:path';
import type { ProjectSettings } from '../../config/schema.ts';
import type { Change, Tree } from '../../git/tree.ts';
import { literally } from '../../syntax/kit/names.ts';
import { isWithin } from '../../system/folders.ts';
import { wordsOf } from '../compiled/settings.ts';
import { defineRunner } from '../define.ts';
import type { Trace } from '../result-types.ts';
import { type GoProject, MANIFEST, TEST_FILE } from './types.ts';

const MODULE_FILE = /^go\.mod$/;
/** `go` itself passes over most of these. */
const FOREIGN = /(?:^|\/)(?:[._][^/]*|testdata|vendor|node_modules|fixtures|third_party)\//;
const COMPILED = /\.(?:go|[chsSm]|cc|cpp|cxx|hh|hpp|syso)$/;
const BUILD_FLAG = /^-(?:tags|race|msan|asan|mod|ldflags|gcflags|trimpath)(?:=|$)/;
const TEST_FLAG = /^-(?:short|run|skip|timeout|parallel|p|vet)(?:=|$)/;
const TAKES_VALUE =
  /^-(?:tags|mod|ldflags|gcflags|run|skip|timeout|parallel|p|vet|count|cpu|shuffle|cover(?:pkg|mode|profile))$/;

export const runner = defineRunner<GoProject>({
  name: 'go',
  detect: (tree) => modulesIn(tree).map((dir) => projectIn(dir, [])),
  configure,
  manifest: { name: MANIFEST, restoreHarness: (_path, _earlier, later) => later },
  reaches,
  fingerprint: async (project) => (await import('./toolchain.ts')).fingerprint(project),

  command(project, units, only) {
    const { buildFlags, testFlags, patterns } = project.settings;
    const packages = units?.map((unit) => `./${posix.relative(project.dir, unit)}`) ?? patterns;
    const named = only ? ['-run', only.map((title) => `^${literally(title)}$`).join('/')] : [];
    return ['go', 'test', ...buildFlags, ...testFlags, ...named, ...packages];
  },

  place: async (project, command, workspace) => (await import('./place.ts')).place(project, command, workspace),

  start: async (project, workspace) => (await import('./session.ts')).startSession(project, workspace),
});

/** Each module is a project. One inside another counts only once it has tests: many hold just tools or examples. */
function modulesIn(tree: Tree): string[] {
  const folders = tree.find(MODULE_FILE).flatMap((file) => (FOREIGN.test(file) ? [] : posix.dirname(file)));
  const hasTests = (dir: string): boolean => tree.find(TEST_FILE).some((file) => isWithin(dir, file));
  return folders.filter((dir) => dir === '.' || hasTests(dir));
}

function configure({ dir, testRunner, testCommand }: ProjectSettings): GoProject | undefined {
  const [program, verb, ...args] = (testCommand !== undefined && wordsOf(testCommand)) || [];
  if (program === 'go' && verb === 'test') return projectIn(dir, args);
  return testRunner === 'go' ? projectIn(dir, []) : undefined;
}

function projectIn(dir: string, args: readonly string[]): GoProject {
  const words: string[] = [];
  for (const word of args) {
    words.push(TAKES_VALUE.test(words.at(-1) ?? '') ? `${words.pop()}=${word}` : word.replace(/^--/, '-'));
  }
  const patterns = words.filter((word) => !word.startsWith('-'));
  const settings = {
    buildFlags: words.filter((word) => BUILD_FLAG.test(word)),
    testFlags: words.filter((word) => TEST_FLAG.test(word)),
    patterns: patterns.length > 0 ? patterns : ['./...'],
  };
  return { runner: 'go', dir, settings };
}

/** A new file joins the package in its folder, although nothing imports it. */
function reaches({ path, before }: Change, { loads, reads }: Trace): boolean {
  if (MANIFEST.test(posix.basename(path)) || path.endsWith('vendor/modules.txt')) return true;
  if (before || !COMPILED.test(path)) return false;
  const isTest = TEST_FILE.test(path);
  const isSibling = (file: string): boolean =>
    posix.dirname(file) === posix.dirname(path) && (isTest ? TEST_FILE : COMPILED).test(file);
  return loads.some(isSibling) || reads.some(isSibling);
}
