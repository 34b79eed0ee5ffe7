import { AsyncLocalStorage } from 'node:async_hooks';
import childProcess from 'node:child_process';
import dgram from 'node:dgram';
import dns from 'node:dns';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import workerThreads from 'node:worker_threads';

/** The world as one call sees it. Both versions get the same one. */
export class World {
  didIo = false;
  now: number;
  private seed: number;
  private timers: { due: number; run: () => void }[] = [];

  /** The second attempt at a call has another time and other random numbers, which shows whether it depends on them. */
  constructor(attempt: 0 | 1) {
    this.now = attempt === 0 ? Date.UTC(2030, 0, 15, 9) : Date.UTC(2031, 6, 26, 21, 37, 43, 500);
    this.seed = attempt === 0 ? 0.137 : 0.862;
  }

  random(): number {
    return (this.seed = (this.seed * 9301 + 0.49297) % 1);
  }

  setTimer(run: () => void, delay: unknown): object {
    const timer = { due: this.now + (Number(delay) || 0), run, ref: () => timer, unref: () => timer };
    this.timers.push(timer);
    return timer;
  }

  clearTimer(timer: unknown): void {
    this.timers = this.timers.filter((one) => one !== timer);
  }

  /** Moves the clock to the next timer, and takes its callback. No call waits for real time. */
  nextTimer(): (() => void) | undefined {
    const timer = this.timers.sort((a, b) => a.due - b.due).shift();
    this.now = timer?.due ?? this.now;
    return timer?.run;
  }
}

type Replacement = (world: World, args: unknown[]) => unknown;
type Callable = (...args: unknown[]) => unknown;

const NETWORK: [owner: object, methods: string[]][] = [
  [net.Socket.prototype, ['connect']],
  [net.Server.prototype, ['listen']],
  [dgram.Socket.prototype, ['bind', 'send']],
];
const ERRORS_OF_THE_LANGUAGE = ['TypeError', 'RangeError', 'SyntaxError', 'ReferenceError', 'URIError'];

/**
 * Keeps the calls from the disk, the network, other processes, the clock and the log. Code outside a call, such as the
 * test runner's, is not affected. It is set up before the source loads, since a module may keep `fs.rmSync` in a constant.
 */
export class Isolation {
  private readonly current = new AsyncLocalStorage<World>();
  private readonly undo: (() => void)[] = [];
  private readonly written = new WeakSet<object>();

  constructor() {
    this.blockIo();
    this.replaceTime();
    for (const name of Object.keys(console)) if (name !== 'Console') this.replace(console, name, () => {});
    for (const stream of [process.stdout, process.stderr]) this.replace(stream, 'write', () => true);
    this.replace(process, 'emitWarning', () => {});
    for (const name of ERRORS_OF_THE_LANGUAGE) this.watchError(name);
    syncBuiltinESMExports();
  }

  within<T>(world: World, run: () => T): T {
    return this.current.run(world, run);
  }

  /** The language and Node throw their errors without calling the global constructors. */
  isDeliberate(error: unknown): boolean {
    const { constructor, code } = Object(error) as { constructor?: { name: string }; code?: unknown };
    if (this.written.has(error as object)) return true;
    const isOfNode = typeof code === 'string' && code.startsWith('ERR_INVALID_');
    return !isOfNode && !ERRORS_OF_THE_LANGUAGE.includes(constructor?.name ?? '');
  }

  /** A module that its tests mock may connect or listen as it loads. The runner needs files and processes meanwhile. */
  async withoutNetwork(load: () => Promise<void>): Promise<void> {
    const kept = this.undo.length;
    const refuse = (): never => {
      throw new Error('A compared module may not use the network.');
    };
    for (const [owner, names] of NETWORK) for (const name of names) this.set(owner, name, refuse);
    await load();
    for (const undo of this.undo.splice(kept)) undo();
  }

  /** A runner reads source maps to write a stack trace, which would count as I/O. */
  dropStackTraces(): void {
    this.set(Error, 'prepareStackTrace', undefined);
    this.set(Error, 'stackTraceLimit', 0);
  }

  end(): void {
    for (const undo of this.undo.toReversed()) undo();
    syncBuiltinESMExports();
    this.current.disable();
  }

  private blockIo(): void {
    const refuse: Replacement = (world) => {
      world.didIo = true;
      throw new Error('A compared call may do no I/O.');
    };
    const block = (owner: object, names: string[]): void => names.forEach((name) => this.replace(owner, name, refuse));
    const functionsOf = (owner: object): string[] => Object.keys(owner).filter((name) => /^[a-z]/.test(name));
    // The bindings also stop a library that copied these functions earlier.
    const binding = (name: string): object =>
      (process as unknown as { binding: (name: string) => object }).binding(name);
    for (const owner of [fs, fs.promises, childProcess, dns, dns.promises, binding('fs'), binding('spawn_sync')]) {
      block(owner, functionsOf(owner));
    }
    block(childProcess.ChildProcess.prototype, ['spawn', 'kill']);
    for (const [owner, names] of NETWORK) block(owner, names);
    block(net.Socket.prototype, ['_write', '_writev']);
    block(workerThreads, ['Worker']);
    block(process, ['exit', 'abort', 'kill', 'chdir', 'dlopen']);
    block(globalThis, ['fetch']);
  }

  private replaceTime(): void {
    const RealDate = Date;
    this.replace(Math, 'random', (world) => world.random());
    this.replace(Date, 'now', (world) => world.now);
    // An old Jest gives its tests no `performance`.
    this.replace(globalThis.performance ?? {}, 'now', (world) => world.now % 1e9);
    this.replace(globalThis, 'setInterval', (world) => world.setTimer(() => {}, Infinity));
    this.replace(globalThis, 'setTimeout', (world, [run, delay, ...args]) =>
      world.setTimer(() => (run as Callable)(...args), delay),
    );
    for (const name of ['clearTimeout', 'clearInterval']) {
      this.replace(globalThis, name, (world, [timer]) => world.clearTimer(timer));
    }
    const construct = (_: unknown, args: unknown[], newTarget: unknown): object => {
      const world = this.current.getStore();
      return Reflect.construct(RealDate, world && args.length === 0 ? [world.now] : args, newTarget as Callable);
    };
    this.setConstructor('Date', new Proxy<DateConstructor>(RealDate, { construct }));
  }

  private watchError(name: string): void {
    const note = (error: object): object => {
      this.written.add(error);
      return error;
    };
    const watched = new Proxy(Reflect.get(globalThis, name) as Callable, {
      construct: (real, args, newTarget) => note(Reflect.construct(real, args, newTarget)),
      apply: (real, _, args) => note(real(...args) as object),
    });
    this.setConstructor(name, watched);
  }

  /** `value.constructor === Date` must still hold. */
  private setConstructor(name: string, constructor: { prototype: object }): void {
    this.set(globalThis, name, constructor);
    this.set(constructor.prototype, 'constructor', constructor);
  }

  private replace(owner: object, name: string, replacement: Replacement): void {
    const real: unknown = Reflect.get(owner, name);
    if (typeof real !== 'function') return;
    const either = (args: unknown[], outside: () => unknown): unknown => {
      const world = this.current.getStore();
      return world ? replacement(world, args) : outside();
    };
    const standIn = new Proxy(real, {
      apply: (_, receiver, args) => either(args, () => Reflect.apply(real, receiver, args)),
      construct: (_, args, newTarget) => either(args, () => Reflect.construct(real, args, newTarget)) as object,
    });
    this.set(owner, name, standIn);
  }

  private set(owner: object, name: string, value: unknown): void {
    const former: unknown = Reflect.get(owner, name);
    if (Reflect.set(owner, name, value)) this.undo.push(() => Reflect.set(owner, name, former));
  }
}
