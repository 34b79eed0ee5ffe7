import { posix } from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { unique } from '../../system/collections.ts';
import { reachOf, type Vocabulary } from '../compiled/reach.ts';
import { isWithin } from '../javascript/folders.ts';
import type { Trace } from '../types.ts';
import { closureOf, targetsBehind } from './metadata.ts';
import { filesNear, modulesOf } from './modules.ts';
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
  isBuilt: boolean,
): Promise<Trace> {
  const targets = targetsBehind(unit, packages);
  const loads = unique(
    (await Promise.all(targets.map((target) => modulesOf(tree, target)))).flatMap((found) => [...found.keys()]),
  );
  const closure = closureOf(unit.owner, packages);
  const dependencies = closure.flatMap((one) => one.dependencies);
  const scripts = targets.filter(({ kind }) => kind === 'custom-build').map(({ root }) => root);
  const reach = await reachOf(
    tree,
    loads.filter((file) => !scripts.includes(file)),
    RUST,
  );
  // A build script may run any tool on any file, and a crate that is not a member has files that are not listed here.
  const isOpaque =
    !isBuilt ||
    scripts.length > 0 ||
    dependencies.some(({ dir }) => dir !== undefined && !packages.some((member) => member.dir === dir)) ||
    (await replacesCrates(tree));
  if (reach === 'subprocess' || reach === 'tree' || isOpaque) {
    return { loads, reads: loads, lists: [], beyond: reach === 'subprocess' ? reach : 'tree' };
  }

  // A crate from a registry may open files for it, as a snapshot library does.
  const opensFiles = reach === 'package' || dependencies.some(({ dir }) => dir === undefined);
  const roots = new Set(packages.flatMap((one) => one.targets.map(({ root }) => root)));
  const ownFiles = ({ dir }: Package): string[] =>
    tree
      .paths(dir)
      .filter(
        (file) => !packages.some((other) => other.dir !== dir && isWithin(dir, other.dir) && isWithin(other.dir, file)),
      );
  const opened = opensFiles
    ? closure.flatMap(ownFiles).filter((file) => !roots.has(file) && (reach === 'package' || file.endsWith('.rs')))
    : [];
  // A macro may declare a module that the syntax does not show.
  const nearby = targets
    .filter(({ kind }) => kind !== 'test')
    .flatMap((target) =>
      filesNear(
        tree,
        target,
        packages.flatMap((one) => one.targets),
      ),
    );
  return {
    loads,
    // Any edit can stop a crate from compiling, so no result is carried over one, whatever its coverage.
    reads: unique([...loads, ...nearby, ...opened]),
    lists: reach === 'package' ? closure.map(({ dir }) => dir) : unique(targets.map(({ root }) => posix.dirname(root))),
    beyond: opensFiles ? 'data' : 'nothing',
  };
}

const SETTINGS = /^(Cargo|config)\.toml$/;

/** A `[patch]` or a vendored source puts a folder of the tree in place of a crate from a registry. */
async function replacesCrates(tree: Tree): Promise<boolean> {
  const texts = await Promise.all(tree.find(SETTINGS).map((file) => tree.text(file)));
  return texts.some((text) => /^\s*\[(patch|replace|source)\b/m.test(text ?? ''));
}
