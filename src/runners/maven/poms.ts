import { posix } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import type { Tree } from '../../git/tree.ts';
import { reachable } from '../../syntax/kit/walk.ts';
import { isWithin, joinFolder } from '../../system/folders.ts';
import { JVM_CODE } from '../jvm/results.ts';

export interface Module {
  readonly dir: string;
  readonly artifact: string;
  /** The artifacts that it depends on or inherits from. */
  readonly needs: readonly string[];
  /** The folders of the modules that it lists. */
  readonly modules: readonly string[];
  readonly testFolder: string;
  /** Its build may read files outside `src`, or use another module's tests. */
  readonly isUnusual: boolean;
}

interface Listing {
  modules?: { module?: string[] };
  dependencies?: { dependency?: { artifactId?: string }[] };
}

interface Pom extends Listing {
  artifactId?: string;
  parent?: { artifactId?: string };
  build?: { testSourceDirectory?: string };
  profiles?: { profile?: Listing[] };
}

const UNUSUAL =
  /[sS]ourceDirectory>|<directory>(?!(\$\{[\w.]*basedir\}\/)?src\/)|test-jar|<classifier>tests|annotationProcessorPath|build-helper|exec-maven|antrun|frontend-maven|<artifactId>\$\{|(?<!<relativePath>)\.\.\//;
const parser = new XMLParser({ parseTagValue: false, isArray: (name) => /^(module|dependency|profile)$/.test(name) });

/** The module in `dir` and all that it lists, at any depth and in any profile. */
export async function reactorOf(tree: Tree, dir: string): Promise<Module[]> {
  const dirs = new Set([dir]);
  const modules: Module[] = [];
  for (const next of dirs) {
    const module = await readModule(tree, next);
    if (module) modules.push(module);
    for (const listed of module?.modules ?? []) dirs.add(listed);
  }
  return modules;
}

/** A module, and those that it is built from. */
export function closureOf(module: Module, reactor: readonly Module[]): Module[] {
  return [...reachable([module], ({ needs }) => reactor.filter(({ artifact }) => needs.includes(artifact)))];
}

export function testFilesOf(tree: Tree, { testFolder }: Module): string[] {
  return tree.paths(testFolder).filter((file) => JVM_CODE.test(file) && !isWithin(`${testFolder}/resources`, file));
}

/** The innermost module that holds a file. */
export function moduleOf(file: string, reactor: readonly Module[]): Module | undefined {
  const depth = ({ dir }: Module): number => (dir === '.' ? 0 : dir.length);
  return reactor.filter(({ dir }) => isWithin(dir, file)).sort((a, b) => depth(b) - depth(a))[0];
}

async function readModule(tree: Tree, dir: string): Promise<Module | undefined> {
  const text = await tree.text(posix.join(dir, 'pom.xml'));
  if (text === undefined) return undefined;
  const pom = parsePom(text);
  const lists = [pom, ...(pom.profiles?.profile ?? [])];
  const dependencies = lists.flatMap((list) => list.dependencies?.dependency ?? []);
  return {
    dir,
    artifact: pom.artifactId ?? '',
    needs: [pom.parent, ...dependencies].flatMap((one) => one?.artifactId ?? []),
    modules: lists
      .flatMap((list) => list.modules?.module ?? [])
      .map((name) => joinFolder(dir, name.replace(/\/?pom\.xml$/, ''))),
    testFolder: joinFolder(dir, pom.build?.testSourceDirectory?.replace(/^\$\{[\w.]*basedir\}/, '.') ?? 'src/test'),
    isUnusual: UNUSUAL.test(text),
  };
}

/** Empty where it does not parse, which Maven will report in its own words. */
function parsePom(text: string): Pom {
  try {
    return (parser.parse(text) as { project?: Pom }).project ?? {};
  } catch {
    return {};
  }
}
