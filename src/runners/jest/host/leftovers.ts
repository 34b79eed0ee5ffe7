import { createRequire } from 'node:module';
import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';
import { subtract } from '../../../system/collections.ts';
import type { Environment } from './jest-api.ts';

/** Sandboxes share these with the process, and tests are known to overwrite their members. */
const SHARED = ['fs', 'fs/promises', 'child_process', 'crypto', 'dns', 'http', 'https', 'net', 'os', 'path'];
const require = createRequire(process.execPath);

/** Undoes what one test file does to the process, so that it cannot reach a run on another tree. */
export class Leftovers {
  private readonly cwd = process.cwd();
  private readonly open = openResources();
  private readonly timers = new Set<NodeJS.Timeout>();
  private readonly members = SHARED.map((name) => require(name) as object).map(
    (module) => [module, Object.getOwnPropertyDescriptors(module)] as const,
  );

  /** jsdom clears its own timers. Node's environment hands out those of the process. */
  watch({ global }: Environment): void {
    for (const name of ['setTimeout', 'setInterval'] as const) {
      if (global[name] !== globalThis[name]) continue;
      const apply = (target: typeof setTimeout, self: unknown, args: unknown[]): NodeJS.Timeout => {
        const timer = Reflect.apply(target, self, args) as NodeJS.Timeout;
        this.timers.add(timer);
        return timer;
      };
      Reflect.set(global, name, new Proxy(global[name] as typeof setTimeout, { apply }));
    }
  }

  /** Resolves false where something is still open. */
  async clear(): Promise<boolean> {
    for (const timer of this.timers) clearTimeout(timer);
    for (const [module, members] of this.members) {
      for (const [name, member] of Object.entries(members)) Reflect.defineProperty(module, name, member);
    }
    process.chdir(this.cwd);

    await nextTurn();
    // What was closed a moment ago may need that long to go.
    if (this.leaks()) await pause(20);
    return !this.leaks();
  }

  private leaks(): boolean {
    return subtract(openResources(), this.open).length > 0;
  }
}

function openResources(): string[] {
  // Node opens these on first use, which is no test's doing.
  void [process.stdout, process.stderr];
  return process.getActiveResourcesInfo();
}
