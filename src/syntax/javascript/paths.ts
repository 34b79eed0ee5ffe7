import { posix } from 'node:path';
import { unique } from '../../system/collections.ts';

const EXTENSIONS = ['.js', '.ts', '.jsx', '.tsx', '.mjs', '.mts', '.cjs', '.cts', '.json'];

/** The files that a relative import may mean, the likeliest first. None for a package or an alias. */
export function candidates(from: string, importer: string): string[] {
  return from.startsWith('.') ? spellingsOf(posix.join(posix.dirname(importer), from)) : [];
}

/** The files that a path may mean: `cart` may be `cart.js` or `cart/index.js`, and `cart.js` may be `cart.ts`. */
export function spellingsOf(path: string): string[] {
  const compiled = path.replace(/\.([cm]?)js(x?)$/, '.$1ts$2');
  const stems = [path, posix.join(path, 'index'), path.replace(/\.[cm]?[jt]sx?$/, '')];
  return unique([path, compiled, ...stems.flatMap((stem) => EXTENSIONS.map((extension) => stem + extension))]);
}
