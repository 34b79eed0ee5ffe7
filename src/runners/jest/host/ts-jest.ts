import type TypeScript from 'typescript';
import { remember } from '../../../system/collections.ts';
import { type ConfigSet, TypeGraph } from './type-graph.ts';

/** The methods that start with `_` are those that ts-jest leaves to its subclasses. */
interface TsJestTransformer {
  getCacheKey(text: string, file: string, options: unknown): string;
  _configsFor(options: unknown): ConfigSet;
  _createCompiler(configSet: ConfigSet, files: unknown): void;
  readonly constructor: { _cachedConfigSets: { configSet: ConfigSet }[] };
}

const TYPED = /\.([cm]?[jt]sx?|json)$/;

/**
 * Keeps ts-jest right from one tree to the next. Its language service never reads a file twice, and its cache skips the
 * type check of a file whose distant imports have changed.
 */
export class TsJest {
  private readonly classes = new Set<TsJestTransformer['constructor']>();
  private readonly graphs = new WeakMap<ConfigSet, TypeGraph>();
  private readonly registries = new Map<unknown, TypeScript.DocumentRegistry>();
  private readonly edits = new Map<string, number>();

  /** Takes charge of a transformer, if it is ts-jest's. `compiled` is told the files whose types each file sees. */
  adopt(candidate: object, compiled: (file: string, sees: readonly string[]) => void): void {
    if (!('_createCompiler' in candidate && '_cachedConfigSets' in candidate.constructor)) return;
    const transformer = candidate as unknown as TsJestTransformer;
    const { getCacheKey, _createCompiler } = transformer;
    this.classes.add(transformer.constructor);

    transformer._createCompiler = (configSet, files) => {
      if (!configSet.isolatedModules) configSet.compilerModule = this.sharingSyntaxTrees(configSet.compilerModule);
      _createCompiler.call(transformer, configSet, files);
    };
    transformer.getCacheKey = (text, file, options) => {
      const key = getCacheKey.call(transformer, text, file, options);
      const configSet = transformer._configsFor(options);
      const typed = !configSet.isolatedModules && !file.includes('/node_modules/');
      const seen = typed ? remember(this.graphs, configSet, () => new TypeGraph(configSet)).seenBy(file) : undefined;
      compiled(file, seen?.files ?? []);
      return key + (seen?.digest ?? '');
    };
  }

  /** These absolute paths have changed. The next file to be compiled gets a new language service. */
  update(files: readonly string[]): void {
    for (const file of files) this.edits.set(file, (this.edits.get(file) ?? 0) + 1);
    if (!files.some((file) => TYPED.test(file))) return;
    for (const each of this.classes) {
      each._cachedConfigSets = each._cachedConfigSets.filter(({ configSet }) => configSet.isolatedModules);
    }
  }

  /** TypeScript, with language services that parse only the files that have changed since the last one. */
  private sharingSyntaxTrees(ts: typeof TypeScript): typeof TypeScript {
    const registry = remember(this.registries, ts.sys, () =>
      ts.createDocumentRegistry(ts.sys.useCaseSensitiveFileNames),
    );
    const createLanguageService = (host: TypeScript.LanguageServiceHost): TypeScript.LanguageService => {
      const getScriptVersion = (file: string): string => `${this.edits.get(file) ?? 0}.${host.getScriptVersion(file)}`;
      return ts.createLanguageService({ ...host, getScriptVersion }, registry);
    };
    return Object.create(ts, { createLanguageService: { value: createLanguageService } }) as typeof TypeScript;
  }
}
