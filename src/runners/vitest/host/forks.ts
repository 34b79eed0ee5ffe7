import childProcess, { type ChildProcess, type ForkOptions } from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { isDeepStrictEqual } from 'node:util';
import type { Tracer } from '../../javascript/tracer.ts';
import { KeptWorkers } from './kept-workers.ts';

/** The arguments of `fork`. */
export type Recipe = [entry: string, args: string[], options: ForkOptions];

/**
 * Starts the workers that Vitest asks for, which is most of what a small test file costs. A spare one starts ahead of
 * time. It loads only Vitest and waits, and it serves only the very same recipe, so it is as good as a new one.
 */
export class Forks {
  /** Whether the next worker starts while this one runs. */
  ahead = false;
  private readonly fork = childProcess.fork;
  private readonly tracer: Tracer;
  private spares: ChildProcess[] = [];
  private recipe: Recipe | undefined;
  private kept: KeptWorkers | undefined;

  constructor(preload: string, tracer: Tracer) {
    this.tracer = tracer;
    childProcess.fork = new Proxy(this.fork, {
      apply: (target, self, recipe: Recipe) => {
        if (!recipe[2]?.execArgv?.includes(`--require=${preload}`)) return Reflect.apply(target, self, recipe);
        return this.kept ? this.kept.lend(() => this.take(recipe)) : this.take(recipe);
      },
    });
    syncBuiltinESMExports();
  }

  /** Starts spare workers, until there are this many. */
  reserve(count: number, recipe = this.recipe): void {
    this.recipe = recipe;
    while (recipe && this.spares.length < count) this.spares.push(this.create(recipe).on('error', () => {}));
  }

  /** Until `release`, a worker that has run one file gets the next. */
  keep(): void {
    this.kept = new KeptWorkers();
  }

  /** Kills the kept workers, which ends any run in them. */
  release(): void {
    this.kept?.kill();
    this.kept = undefined;
  }

  private take(recipe: Recipe): ChildProcess {
    const expected = isDeepStrictEqual(recipe, this.recipe);
    if (!expected) for (const spare of this.spares.splice(0)) spare.kill('SIGKILL');
    this.spares = this.spares.filter(({ connected }) => connected);
    const worker = this.spares.shift() ?? this.create(recipe);
    this.reserve(this.ahead && expected ? 1 : 0, recipe);
    return worker;
  }

  private create([entry, args, options]: Recipe): ChildProcess {
    return this.tracer.untraced(() => this.fork(entry, args, options));
  }
}
