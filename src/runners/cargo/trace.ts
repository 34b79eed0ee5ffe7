import type { Tree } from '../../git/tree.ts';
import { unique } from '../../system/collections.ts';
import { isWithin } from '../../system/folders.ts';
import { reachOf, type Vocabulary } from '../compiled/reach.ts';
import type { Trace } from '../result-types.ts';
import { closureOf, hasUnlistedCrates, targetsBehind } from './metadata.ts';
import { filesIn, filesNear } from './modules.ts';
import type { CargoUnit, Package } from './types.ts';

const RUST: Vocabulary = {
  opens: /\b(fs|File|OpenOptions|Path|PathBuf|include_\w+|CARGO_MANIFEST_\w+)\b|\binclude!|extern\s+"C"/,
  strays: /"[^"\n]*(\.\.[/\\"]|\.rs")|\.(parent|ancestors)\(|\b(read_dir|WalkDir|glob|include)\b|\bset_current_dir\b/,
  spawns: /\bCommand::|\bcargo_bin|\btrybuild\b/,
};

/** What the result of a unit depends on: the crates that it is built from, and the files that their code could open. */
export async function traceOf(
  tree: Tree,
  unit: CargoUnit,
  packages: readonly Package[],
  outcome: 'unbuilt' | 'failed' | 'passed',
): Promise<Trace> {
  const targets = targetsBehind(unit, packages);
  const own = await filesIn(tree, [unit.target], 'with tests');
  const loads = unique([...own, ...(await filesIn(tree, targets, 'without tests'))]);
  const closure = closureOf(unit.owner, packages);
  const scripts = targets.filter(({ kind }) => kind === 'custom-build').map(({ root }) => root);
  const reach = await reachOf(
    tree,
    loads.filter((file) => !scripts.includes(file)),
    RUST,
  );
  // A build script may run any tool on any file.
  const isOpaque = outcome === 'unbuilt' || scripts.length > 0 || (await hasUnlistedCrates(tree, closure, packages));
  if (reach === 'subprocess' || reach === 'tree' || isOpaque) {
    return { loads, reads: loads, lists: [], beyond: reach === 'subprocess' ? reach : 'tree' };
  }

  const all = packages.flatMap((one) => one.targets);
  const known = new Set([...all.map(({ root }) => root), ...(await filesIn(tree, targets, 'with tests'))]);
  // A crate from a registry may open files for it, as a snapshot library does.
  const opensFiles = reach === 'package' || closure.some((one) => one.dependencies.some(({ dir }) => !dir));
  const opened = (opensFiles ? closure : [])
    .flatMap((one) => ownFiles(tree, one, packages))
    .filter((file) => reach === 'package' || file.endsWith('.rs'));
  // A macro may declare a module that the syntax does not show.
  const nearby = targets.filter(({ kind }) => kind !== 'test').flatMap((target) => filesNear(tree, target, all));
  // Coverage misses what a macro runs in the compiler, and all that a process ran if it crashed or a test killed it.
  const isMeasured =
    outcome === 'passed' && !targets.some((one) => one.isMacro || (one.kind === 'bin' && one !== unit.target));
  return {
    loads,
    reads: unique([...(isMeasured ? own : loads), ...[...nearby, ...opened].filter((file) => !known.has(file))]),
    lists: reach === 'package' ? closure.map(({ dir }) => dir) : [],
    beyond: opensFiles ? 'data' : 'nothing',
  };
}

/** The files in a package's folder, less those of the packages inside it. */
function ownFiles(tree: Tree, { dir }: Package, packages: readonly Package[]): string[] {
  const inner = packages.filter((other) => other.dir !== dir && isWithin(dir, other.dir));
  return tree.paths(dir).filter((file) => !inner.some((other) => isWithin(other.dir, file)));
}
