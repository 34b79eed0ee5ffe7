import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { TddError } from '../system/errors.ts';
import { gitEnv } from './git.ts';
import { type GitObject, gitObject } from './object-format.ts';

const RECENT_LIMIT = 8_000_000;

interface Request {
  oid: string;
  resolve: (content: Buffer) => void;
  reject: (error: Error) => void;
}

/**
 * Reads a repository's objects through one `git cat-file --batch`.
 * Blobs that probes make up are held in memory, so that nothing is written to the user's repository.
 */
export class Objects {
  /** The length of an object id, in bytes. */
  readonly idBytes: number;
  /** The hash that names objects: `sha1` or `sha256`. */
  readonly format: string;
  private readonly cwd: string;
  private readonly env: Record<string, string>;
  private readonly made = new Map<string, Buffer>();
  private readonly recent = new Map<string, Buffer>();
  private recentBytes = 0;
  private requests: Request[] = [];
  private answered = 0;
  private child: ChildProcessWithoutNullStreams | undefined;
  private chunks: Buffer[] = [];
  private buffered = 0;
  private needed = 1;
  private isClosed = false;

  constructor(cwd: string, format: string, env: Record<string, string> = {}) {
    this.env = env;
    this.cwd = cwd;
    this.format = format;
    this.idBytes = format === 'sha256' ? 32 : 20;
  }

  read(oid: string): Promise<Buffer> {
    const made = this.made.get(oid) ?? this.recent.get(oid);
    if (made) return Promise.resolve(made);
    // Work that was started early may outlast its audit. A new reader would then keep the process alive.
    if (this.isClosed) return Promise.reject(new Error('The repository is closed.'));
    return new Promise((resolve, reject) => {
      this.requests.push({ oid, resolve, reject });
      (this.child ??= this.startReader()).stdin.write(`${oid}\n`);
    });
  }

  /** Holds a blob in memory, and returns the id that git would give it. */
  add(content: string | Buffer): string {
    const bytes = Buffer.from(content);
    const { oid } = gitObject(this.format, 'blob', bytes);
    this.made.set(oid, bytes);
    return oid;
  }

  /** A blob that `add` holds. */
  added(oid: string): GitObject | undefined {
    const bytes = this.made.get(oid);
    return bytes && gitObject(this.format, 'blob', bytes);
  }

  close(): void {
    this.isClosed = true;
    this.child?.stdin.end();
  }

  /** The judge reads the same few files over and over. */
  private keep(oid: string, content: Buffer): Buffer {
    this.recentBytes += content.length + 200;
    if (this.recentBytes > RECENT_LIMIT) {
      this.recent.clear();
      this.recentBytes = 0;
    } else this.recent.set(oid, content);
    return content;
  }

  private startReader(): ChildProcessWithoutNullStreams {
    const child = spawn('git', ['cat-file', '--batch'], { cwd: this.cwd, env: { ...gitEnv(), ...this.env } });
    let stderr = '';
    child.stderr.on('data', (text: Buffer) => (stderr += text.toString()));
    child.stdout.on('data', (chunk: Buffer) => this.receive(chunk));
    child.stdin.on('error', () => child.kill());
    child.on('close', () => {
      for (const { oid, reject } of this.requests.splice(0).slice(this.answered)) reject(missing(oid, stderr));
      [this.child, this.answered, this.chunks, this.buffered, this.needed] = [undefined, 0, [], 0, 1];
    });
    return child;
  }

  /** Each answer is `OID TYPE SIZE`, the content and a newline; or `OID missing`. */
  private receive(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.buffered += chunk.length;
    if (this.buffered < this.needed) return;

    let rest = Buffer.concat(this.chunks);
    for (;;) {
      const start = rest.indexOf('\n') + 1;
      const size = rest.toString('latin1', 0, start).split(' ')[2];
      const hasHeader = start > 0;
      // The header of a missing object has no size, and nothing follows it.
      const bodyLength = size === undefined ? 0 : Number(size) + 1;
      this.needed = hasHeader ? start + bodyLength : rest.length + 1;
      if (rest.length < this.needed) break;
      const request = this.requests[this.answered++];
      if (size === undefined) request?.reject(missing(request.oid));
      else request?.resolve(this.keep(request.oid, Buffer.from(rest.subarray(start, this.needed - 1))));
      rest = rest.subarray(this.needed);
    }
    [this.chunks, this.buffered] = [[rest], rest.length];
    if (this.answered === this.requests.length) [this.requests, this.answered] = [[], 0];
  }
}

function missing(oid: string, output?: string): TddError {
  return new TddError(
    `The repository lacks the object ${oid}.`,
    'In a partial clone, run `git fetch --refetch --no-filter`. Otherwise check it with `git fsck`.',
    output,
  );
}
