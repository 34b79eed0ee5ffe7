import { realpathSync } from 'node:fs';
import path from 'node:path';
import type TypeScript from 'typescript';
import { remember } from '../../../system/collections.ts';
import { digest } from '../../../system/digest.ts';
import { isAmbient, TYPESCRIPT_FILE } from '../ambient.ts';

/** The part of ts-jest's `ConfigSet` that says what is compiled, and how. */
export interface ConfigSet {
  compilerModule: typeof TypeScript;
  readonly isolatedModules: boolean;
  readonly parsedTsConfig: TypeScript.ParsedCommandLine;
  isTestFile(file: string): boolean;
}

interface Facts {
  readonly hash: string;
  readonly imports: readonly string[];
}

/** Which files' types each file sees, on one tree. Installed packages are left out. */
export class TypeGraph {
  private readonly ts: typeof TypeScript;
  private readonly options: TypeScript.CompilerOptions;
  private readonly cache: TypeScript.ModuleResolutionCache;
  private readonly facts = new Map<string, Facts>();
  private readonly ambient: string[];

  constructor(configSet: ConfigSet) {
    const { compilerModule: ts, parsedTsConfig } = configSet;
    [this.ts, this.options] = [ts, parsedTsConfig.options];
    this.cache = ts.createModuleResolutionCache(process.cwd(), (name) => name, this.options);
    this.ambient = parsedTsConfig.fileNames.filter(
      (file) => !configSet.isTestFile(file) && TYPESCRIPT_FILE.test(file) && isAmbient(ts.sys.readFile(file) ?? ''),
    );
  }

  /** The file, what it imports at any depth, and what declares global types; with a digest of them all. */
  seenBy(file: string): { files: string[]; digest: string } {
    const seen = new Set([file, ...this.ambient]);
    for (const each of seen) for (const imported of this.factsOf(each).imports) seen.add(imported);
    const files = [...seen];
    return { files, digest: digest(files.map((each) => this.factsOf(each).hash)) };
  }

  private factsOf(file: string): Facts {
    return remember(this.facts, file, () => {
      const { ts } = this;
      const text = ts.sys.readFile(file) ?? '';
      const { importedFiles, referencedFiles } = ts.preProcessFile(text, true, true);
      const resolve = ({ fileName }: TypeScript.FileReference): string | undefined =>
        ts.resolveModuleName(fileName, file, this.options, ts.sys, this.cache).resolvedModule?.resolvedFileName;
      const imports = [
        ...importedFiles.map(resolve),
        ...referencedFiles.map((to) => path.resolve(file, '..', to.fileName)),
      ]
        .flatMap((target) => (target !== undefined && ts.sys.fileExists(target) ? realpathSync.native(target) : []))
        .filter((target) => !target.includes('/node_modules/'));
      return { hash: digest(file, text), imports };
    });
  }
}
