import type { Configs } from './config.ts';
import type { Context, Jest, Test } from './jest-api.ts';

/** Jest's view of the files in the checkout, for each of its projects. */
export class Projects {
  private readonly jest: Jest;
  private readonly configs: Configs;
  private readonly prepare: (context: Context) => void;
  private contexts: Context[] | undefined;

  /** `prepare` sees each new context. */
  constructor(jest: Jest, configs: Configs, prepare: (context: Context) => void) {
    [this.jest, this.configs, this.prepare] = [jest, configs, prepare];
  }

  /** Files have been added or deleted. */
  forget(): void {
    this.contexts = undefined;
    this.jest.load('jest-resolve').default.clearDefaultResolverCache();
  }

  async all(): Promise<Test[]> {
    const { jest, configs } = this;
    const { SearchSource } = jest.load('@jest/core');
    const found = (await this.current()).map((context) =>
      new SearchSource(context).getTestPaths(configs.global, jest.major >= 30 ? context.config : undefined),
    );
    return (await Promise.all(found)).flatMap(({ tests }) => tests);
  }

  /** A file is a test once for each project that collects it. */
  async at(files: string[]): Promise<Test[]> {
    const { SearchSource } = this.jest.load('@jest/core');
    return (await this.current()).flatMap((context) => new SearchSource(context).findTestsByPaths(files).tests);
  }

  async relatedTo(files: string[]): Promise<Test[]> {
    const { SearchSource } = this.jest.load('@jest/core');
    const listed = new Set((await this.all()).map((test) => test.path));
    const found = (await this.crawl(true)).map((each) =>
      new SearchSource(each).findRelatedTests(new Set(files), false),
    );
    return (await Promise.all(found)).flatMap(({ tests }) => tests).filter((test) => listed.has(test.path));
  }

  private async current(): Promise<Context[]> {
    if (this.contexts) return this.contexts;
    this.contexts = await this.crawl(false);
    this.contexts.forEach(this.prepare);
    return this.contexts;
  }

  /** Without the import graph, the crawl reads no source. Its cache goes by modification times, and is not used. */
  private async crawl(computeDependencies: boolean): Promise<Context[]> {
    const Runtime = this.jest.load('jest-runtime').default;
    const HasteMap = this.jest.load('jest-haste-map').default;
    const { create } = HasteMap;
    HasteMap.create = (options) => create.call(HasteMap, { ...options, computeDependencies, resetCache: true });
    try {
      const options = { console, maxWorkers: 1, watch: false, watchman: false };
      return await Promise.all(this.configs.projects.map((config) => Runtime.createContext(config, options)));
    } finally {
      HasteMap.create = create;
    }
  }
}
