import path from 'node:path';
import type { Policy } from '../config/schema.ts';
import type { Tree } from '../git/tree.ts';
import { belongsToTests, isCode, isProse, isTestName, listedIn } from '../model/paths.ts';
import type { Replay } from '../replay/replay.ts';
import { runners } from '../runners/index.ts';
import { outlineOf } from '../syntax/index.ts';
import { remember } from '../system/collections.ts';
import { isToolConfig, roleBesideProduct } from './beside-the-product.ts';
import { isGenerated } from './generated.ts';
import { isProductModule } from './look-alike.ts';
import { manifestOf } from '../runners/manifests.ts';
import { isImportedByProduct, isStrayFixture, isStrayHelper } from './users.ts';

export type Kind = 'test' | 'support' | 'harness' | 'source' | 'exempt';

export interface Classified {
  readonly kind: Kind;
  /** For code that is exempt: why it needs no red. */
  readonly outOfScope?: string;
}

/** A file that changes kind keeps the one that asks more of it. */
const PRECEDENCE: Kind[] = ['source', 'test', 'support', 'harness', 'exempt'];

/** Says what a file is to the audit. */
export class Kinds {
  private readonly replay: Replay;
  private readonly base: Tree;
  private readonly listed: Record<'exempt' | 'tests' | 'source', (file: string) => boolean>;
  private readonly known = new WeakMap<Tree, Map<string, Promise<Classified>>>();

  constructor(replay: Replay, policy: Policy, base: Tree) {
    this.replay = replay;
    this.base = base;
    this.listed = { exempt: listedIn(policy.exempt), tests: listedIn(policy.tests), source: listedIn(policy.source) };
  }

  /** The kind of a file that differs between two trees. */
  async ofChange(before: Tree, after: Tree, file: string): Promise<Kind> {
    return (await this.classifyChange(before, after, file)).kind;
  }

  /** A manifest is harness only where its test settings differ. */
  async classifyChange(before: Tree, after: Tree, file: string): Promise<Classified> {
    const manifest = manifestOf(file);
    if (manifest && !belongsToTests(file)) {
      const [earlier, later] = await Promise.all([before.text(file), after.text(file)]);
      const restored =
        earlier === undefined || later === undefined ? later : manifest.restoreHarness(file, earlier, later);
      return { kind: restored === later ? 'exempt' : 'harness' };
    }
    const holders = [before, after].filter((tree) => tree.has(file));
    const sides = await Promise.all(holders.map((tree) => this.classified(tree, file)));
    return sides.toSorted((a, b) => PRECEDENCE.indexOf(a.kind) - PRECEDENCE.indexOf(b.kind))[0] ?? { kind: 'exempt' };
  }

  async of(tree: Tree, file: string): Promise<Kind> {
    return (await this.classified(tree, file)).kind;
  }

  private classified(tree: Tree, file: string): Promise<Classified> {
    const inTree = remember(this.known, tree, () => new Map<string, Promise<Classified>>());
    return remember(inTree, file, async (): Promise<Classified> => {
      if (this.listed.source(file)) return { kind: 'source' };
      const kind = await this.testingKind(tree, file);
      if (kind !== undefined) return { kind };
      if (!(await isProgram(tree, file))) return { kind: 'exempt' };
      const outOfScope = await this.whyOutOfScope(tree, file);
      return outOfScope === undefined ? { kind: 'source' } : { kind: 'exempt', outOfScope };
    });
  }

  /** Undefined where the file is no part of the tests. */
  private async testingKind(tree: Tree, file: string): Promise<Kind | undefined> {
    if (isProse(file)) return belongsToTests(file) && !/readme[^/]*$/i.test(file) ? 'support' : undefined;
    const listings = await this.replay.listings(tree);
    const local = listings
      .map(({ project }) => path.posix.relative(project.dir, file))
      .filter((one) => !one.startsWith('../'));
    const hasTestPath = [file, ...local].some(belongsToTests);
    const byPath = async (): Promise<boolean> =>
      this.listed.tests(file) || (hasTestPath && !(await isProductModule(tree, this.base, file)));

    if (listings.some(({ units }) => units.some(({ files }) => files.includes(file)))) {
      const outline = await outlineOf(tree, file);
      const holdsTests = !outline || (outline.tests.length > 0 && outline.inlineTests.length === 0);
      if (holdsTests || (isTestName(file) && (await byPath()))) return 'test';
    }
    if (runners.some((runner) => runner.isHarness(file)) || listings.some(({ harness }) => harness.includes(file))) {
      return 'harness';
    }
    if (await byPath()) return isTestName(file) ? 'test' : 'support';
    if (this.listed.exempt(file)) return undefined;
    const isStray = (await isProgram(tree, file)) ? isStrayHelper(tree, this.base, file) : isStrayFixture(tree, file);
    return (await isStray) ? 'support' : undefined;
  }

  private async whyOutOfScope(tree: Tree, file: string): Promise<string | undefined> {
    if (this.listed.exempt(file)) return 'exempt by the policy';
    if (isToolConfig(tree, file) && !(await isImportedByProduct(tree, file))) return "a tool's settings";
    if (await isGenerated(this.base, tree, file)) return 'generated';
    return roleBesideProduct(tree, file);
  }
}

async function isProgram(tree: Tree, file: string): Promise<boolean> {
  if (isProse(file)) return false;
  return isCode(file) || (path.extname(file) === '' && (await tree.bytes(file))?.toString('latin1', 0, 2) === '#!');
}
