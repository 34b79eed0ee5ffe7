import type { Writable } from 'node:stream';

/** Has each write to the standard streams wait for its reader. Node would queue all that a busy loop prints. */
export function printInStep(): void {
  for (const stream of [process.stdout, process.stderr]) {
    (Reflect.get(stream, '_handle') as { setBlocking?(on: boolean): void } | undefined)?.setBlocking?.(true);
  }
}

/** Drops what is written to a console that a runner put in place of Node's own, to gather what tests print. */
export function mute(console: object): void {
  for (const name of ['stdout', 'stderr'] as const) {
    const sink = Reflect.get(console, `_${name}`) as Writable | undefined;
    if (sink && sink !== process[name]) sink._write = (_chunk, _encoding, done) => done();
  }
}
