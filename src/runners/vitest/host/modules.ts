import { existsSync } from 'node:fs';
import path from 'node:path';
import { remember } from '../../../system/collections.ts';
import { isWithin } from '../../../system/folders.ts';
import type { PathChange } from '../protocol.ts';
import type { ModuleGraph, ModuleNode, Server } from './api.ts';
import type { Checkout } from './checkout.ts';
import { globbedFolders } from './globs.ts';

/** What Vite has compiled and resolved so far, in every project and environment. */
export class Modules {
  private readonly servers: readonly Server[];
  private readonly graphs: readonly ModuleGraph[];
  private readonly checkout: Checkout;
  private readonly globs = new Map<string, string[]>();

  constructor(servers: readonly Server[], checkout: Checkout) {
    this.servers = servers;
    this.graphs = servers.flatMap((server) =>
      server.environments ? Object.values(server.environments).map((each) => each.moduleGraph) : [server.moduleGraph],
    );
    this.checkout = checkout;
  }

  /** Whether a file is a module, and not just a part of one, as a style sheet that another imports is. */
  has(file: string): boolean {
    return this.nodesOf(file).some(({ id }) => id !== null);
  }

  files(): string[] {
    return this.checkout.inside(this.graphs.flatMap((graph) => [...graph.fileToModulesMap.keys()]));
  }

  /** What a module names, whether or not it runs. It may not compile without them. */
  importsOf(file: string): string[] {
    return this.checkout.inside(this.nodesOf(file).flatMap((node) => [...node.importedModules].map((to) => to.file)));
  }

  foldersGlobbedBy(file: string): string[] {
    return remember(this.globs, file, () => globbedFolders(file, this.checkout.text(file) ?? ''));
  }

  /** From Vitest 4, custom environments and global setup files are compiled apart from the tests. */
  ofVitestItself(): string[] {
    const graphs = this.servers.flatMap(({ environments }) => environments?.__vitest__?.moduleGraph ?? []);
    return this.checkout.inside(graphs.flatMap((graph) => [...graph.fileToModulesMap.keys()]));
  }

  invalidate(changes: readonly PathChange[]): void {
    const moved = changes.filter((change) => change.moved).map((change) => change.path);
    for (const { path: file } of changes) this.globs.delete(file);
    for (const graph of this.graphs) {
      for (const { path: file } of changes) {
        for (const node of graph.fileToModulesMap.get(this.checkout.absolute(file)) ?? []) graph.invalidateModule(node);
      }
      if (moved.length > 0) this.resolveAgain(graph, moved);
    }
  }

  /** Compiled code names the files that its imports and globs led to. With files added or deleted, those may differ. */
  private resolveAgain(graph: ModuleGraph, moved: readonly string[]): void {
    const stems = new Set(moved.map((file) => stemOf(this.checkout.absolute(file))));
    // An import that was not found leaves a node that is named for no file.
    const isDoubtful = ({ file }: ModuleNode): boolean => !file || stems.has(stemOf(file)) || !existsSync(file);
    const doubtful = new Set([...graph.idToModuleMap.values()].filter(isDoubtful));
    const globbing = [...graph.idToModuleMap.values()].filter((node) =>
      this.checkout
        .inside([node.file])
        .flatMap((file) => this.foldersGlobbedBy(file))
        .some((folder) => moved.some((file) => isWithin(folder, file))),
    );
    for (const node of [...globbing, ...doubtful, ...[...doubtful].flatMap(({ importers }) => [...importers])]) {
      graph.invalidateModule(node);
    }
    for (const [url, node] of graph.urlToModuleMap) if (doubtful.has(node)) graph.urlToModuleMap.delete(url);
    graph._unresolvedUrlToModuleMap?.clear();
  }

  private nodesOf(file: string): ModuleNode[] {
    const absolute = this.checkout.absolute(file);
    return this.graphs.flatMap((graph) => [...(graph.fileToModulesMap.get(absolute) ?? [])]);
  }
}

/** `cart.js`, `cart.web.ts` and `cart/index.ts` may all answer one import. */
function stemOf(file: string): string {
  const name = path.basename(file).replace(/(?<=.)\..*/, '');
  return name === 'index' ? stemOf(path.dirname(file)) : path.join(path.dirname(file), name);
}
