import { readFileSync } from 'node:fs';
import path from 'node:path';
import { remember } from '../../../system/collections.ts';
import type { Tracer } from '../../javascript/tracer.ts';

/** The files of the scratch checkout, as the host sees them. Vitest speaks in absolute paths. */
export class Checkout {
  readonly root: string;
  private readonly tracer: Tracer;
  private readonly texts = new Map<string, string | undefined>();

  constructor(root: string, tracer: Tracer) {
    this.root = root;
    this.tracer = tracer;
  }

  absolute(file: string): string {
    return path.join(this.root, file);
  }

  /** Those of `files` that can be in a tree, relative to its root. */
  inside(files: Iterable<string | null | undefined>): string[] {
    return [...files].flatMap((file) => {
      const relative = file?.startsWith(`${this.root}/`) ? file.slice(this.root.length + 1) : undefined;
      return relative === undefined || /(^|\/)node_modules\//.test(relative) ? [] : [relative];
    });
  }

  /** With any byte order mark. Undefined where there is no such file. */
  text(file: string): string | undefined {
    return remember(this.texts, file, () => {
      try {
        return this.tracer.untraced(() => readFileSync(this.absolute(file), 'utf8'));
      } catch {
        return undefined;
      }
    });
  }

  forget(file: string): void {
    this.texts.delete(file);
  }
}
