import { createHash } from 'node:crypto';
import { inflateSync } from 'node:zlib';

/** Reads LLVM's encodings, in order. */
export class Reader {
  private readonly bytes: Buffer;
  private at = 0;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  /** In LEB128. */
  number(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++] ?? 0;
      value += (byte % 128) * scale;
      if (byte < 128) return value;
    }
  }

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  take(size: number): Buffer {
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }

  /** Bytes that may be compressed, after both of their sizes. */
  unpack(): Buffer {
    const [size, packedSize] = [this.number(), this.number()];
    return packedSize > 0 ? inflateSync(this.take(packedSize)) : this.take(size);
  }

  list<T>(item: () => T): T[] {
    return Array.from({ length: this.number() }, item);
  }
}

/** How LLVM refers to a name or a table, in hexadecimal. */
export function referenceTo(content: Buffer | string): string {
  return createHash('md5').update(content).digest('hex').slice(0, 16);
}
