import { posix } from 'node:path';
import type { Sign } from '../../habits.ts';
import type { SyntaxNode } from '../../kit/node.ts';
import { stringValue } from '../literals.ts';
import type { Script } from '../script.ts';
import { argumentsOf, linksOf } from '../shapes.ts';
import { type Meanings, UNKNOWN } from './meanings.ts';
import { signAt } from './sign.ts';

const READS =
  /^(?:(?:readFile|readJson|readJSON|readdir|opendir|open|exists|glob)(?:Sync)?|createReadStream|globEager)$/;
const LOADS = /^(?:require|import)$/;
const JOINS = /^(?:path|pathe)\.(?:posix\.)?(?:join|resolve|normalize)$/;
const CONVERTS = /^url\.(?:fileURLToPath|pathToFileURL)$|^require\.resolve$|^import\.meta\.resolve$/;
/** In a path, the folder of the file and the file itself. */
const [FOLDER, FILE] = ['./', './file'];

/** The paths that code reads. One that starts with a dot is known to lead from the file's own folder. */
export function fileSigns(script: Script, meanings: Meanings): Sign[] {
  const pathOf = pathReader(meanings);
  return script.nodes.flatMap((node) => {
    if (node.type !== 'call_expression' && node.type !== 'new_expression') return [];
    const [first] = argumentsOf(node);
    const callee = node.child('function');
    const word = meanings.name(callee).split('.').at(-1) || (callee?.child('property') ?? callee)?.text || '';
    // A module named by a plain string is among the file's imports.
    const loads = LOADS.test(word) ? stringValue(first) === undefined : isMadeRequire(meanings, callee);
    const path = READS.test(word) || loads ? pathOf(first) : pathOf(node);
    const isRead = READS.test(word) || loads || path.startsWith('.');
    return isRead && /\w/.test(path) ? signAt(node, 'file', path) : [];
  });
}

function isMadeRequire(meanings: Meanings, callee: SyntaxNode | undefined): boolean {
  const maker = callee && meanings.value(callee);
  return (
    maker?.type === 'call_expression' &&
    maker.end - maker.start < 200 &&
    linksOf(maker).at(-1)?.name === 'createRequire'
  );
}

function pathReader(meanings: Meanings): (node: SyntaxNode | undefined) => string {
  const open = new Set<SyntaxNode>();
  const pathOf = (node: SyntaxNode | undefined): string => meanings.text(node, once);
  const once = (node: SyntaxNode): string | undefined => {
    if (open.has(node) || open.size > 20) return UNKNOWN;
    open.add(node);
    const path = built(node);
    open.delete(node);
    return path;
  };
  const built = (node: SyntaxNode): string | undefined => {
    const name = meanings.name(node);
    if (['__dirname', 'import.meta.dirname'].includes(name)) return FOLDER;
    if (['__filename', 'import.meta.url', 'import.meta.filename'].includes(name)) return FILE;
    if (['pathname', 'href'].includes(node.textOf('property'))) return pathOf(node.child('object'));
    const callee = meanings.name(node.child('function') ?? node.child('constructor'));
    const args = argumentsOf(node);
    if (JOINS.test(callee)) return joined(args.map(pathOf));
    if (callee === 'path.dirname') return joined([pathOf(args[0]), '..']);
    if (CONVERTS.test(callee)) return pathOf(args[0]);
    if (!['URL', 'url.URL'].includes(callee) || !args[1]) return undefined;
    const base = pathOf(args[1]);
    return joined([base, base.endsWith('/') ? '' : '..', pathOf(args[0])]);
  };
  return pathOf;
}

function joined(parts: readonly string[]): string {
  const path = posix.join(...parts);
  return parts[0]?.startsWith('.') && !path.startsWith('.') ? `./${path}` : path;
}
