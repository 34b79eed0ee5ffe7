import { existsSync } from 'node:fs';
import path from 'node:path';
import { CODE, type Tracer } from '../../javascript/tracer.ts';
import { joinTraces } from '../../javascript/traces.ts';
import type { Coverage, Trace } from '../../result-types.ts';
import type { Environment, ScriptTransformer, Transformed } from './jest-api.ts';
import type { Meter } from './meter.ts';
import type { TsJest } from './ts-jest.ts';

/** For each absolute path that ts-jest has compiled on this tree, the files whose types it sees. */
export type TypeReads = Map<string, readonly string[]>;

export interface Surroundings {
  readonly root: string;
  readonly tracer: Tracer;
  readonly meter: Meter;
  readonly tsJest: TsJest;
  readonly typeReads: TypeReads;
}

/** Finds what one test file depends on, and tells that from what the process around its sandbox read. */
export class Observer {
  /** False where a custom runner ran the file, out of sight. */
  entered = false;
  private readonly around: Surroundings;
  private readonly unit: string;
  private readonly cover: ReadonlySet<string>;
  private readonly inside: Partial<Trace>[] = [];
  private readonly outside: Partial<Trace>[] = [];
  private readonly types = new Set<string>();

  constructor(around: Surroundings, unit: string, cover: ReadonlySet<string>) {
    [this.around, this.unit, this.cover] = [around, unit, cover];
    // Until now it was the crawl of the checkout.
    around.tracer.takeSoFar();
  }

  /** A sandbox is ready, and no code has run in it. */
  enter(environment: Environment, transformer: ScriptTransformer): void {
    const { tracer, tsJest, typeReads } = this.around;
    this.entered = true;
    this.noteOutside(tracer.takeSoFar(), this.unit);
    if (this.cover.size > 0) tracer.watchRealm(environment.global);
    for (const loaded of transformer._transformCache.values()) {
      tsJest.adopt(loaded.transformer, (file, sees) => typeReads.set(file, sees));
    }

    const { transform, transformAsync, transformJson } = transformer;
    transformer.transform = (file, ...rest) => {
      const compile = (): Transformed => transform.call(transformer, file, ...rest);
      if (file.includes('/node_modules/')) {
        tracer.load(file);
        return tracer.untraced(compile);
      }
      this.inside.push(tracer.takeSoFar());
      try {
        return this.measured(file, compile());
      } finally {
        this.compiled(file, tracer.takeSoFar());
      }
    };
    transformer.transformAsync = async (file, ...rest) => {
      this.inside.push(tracer.takeSoFar());
      const pending = transformAsync.call(transformer, file, ...rest);
      this.compiled(file, tracer.takeSoFar());
      const transformed = await pending;
      // Other modules load meanwhile, so of the rest only data can be put down to the transformer.
      const meanwhile = tracer.takeSoFar();
      this.inside.push(meanwhile);
      this.noteOutside({ loads: [], reads: meanwhile.reads.filter((read) => !CODE.test(read)), lists: [] });
      return this.measured(file, transformed);
    };
    transformer.transformJson = (file, ...rest) => {
      tracer.read(file);
      return transformJson.call(transformer, file, ...rest);
    };
  }

  /** The sandbox is gone. */
  leave(): void {
    this.inside.push(this.around.tracer.takeSoFar());
  }

  finish(): { trace: Trace; lasting: Trace; coverage?: Record<string, Coverage> } {
    const { root, tracer, meter } = this.around;
    const measured = tracer.untraced(() => [...meter.take()]);
    for (const file of this.types) tracer.read(file);
    return {
      trace: joinTraces([...this.inside, tracer.take(), { loads: [this.unit] }]),
      lasting: joinTraces(this.outside),
      ...(this.cover.size > 0 && {
        coverage: Object.fromEntries(measured.map(([file, coverage]) => [path.relative(root, file), coverage])),
      }),
    };
  }

  private measured(file: string, transformed: Transformed): Transformed {
    const { root, meter } = this.around;
    return this.cover.has(path.relative(root, file)) ? meter.measure(file, transformed) : transformed;
  }

  /** What a transformer reads, such as its config or a file that it inlines, lasts in Jest's cache. */
  private compiled(file: string, read: Trace): void {
    const { root, tracer, typeReads } = this.around;
    if (!typeReads.has(file)) this.noteOutside(read, path.relative(root, file));
    for (const seen of typeReads.get(file) ?? []) this.types.add(seen);
    tracer.load(file);
  }

  /** Settings that are looked for and not found are left to `Runner.reaches`, and so is the compiler's own process. */
  private noteOutside({ loads, reads, lists, packages }: Omit<Trace, 'beyond'>, except?: string): void {
    const { root, tracer } = this.around;
    const counts = (file: string): boolean => file !== except && existsSync(path.join(root, file));
    tracer.untraced(() =>
      this.outside.push({ reads: [...loads, ...reads].filter(counts), lists: lists.filter(counts), packages }),
    );
  }
}
