import { type FileDiff, isCode, ownerName, ownName } from './declaration-diff.ts';
import type { Declaration } from './types.ts';

/** Methods that the language calls by itself, so that nothing names them. */
export const IMPLICIT =
  /^(?:constructor|initialize|to(?:String|JSON|_s)|valueOf|then|equals|hashCode|compareTo|Error|String|Unwrap|(?:Unm|M)arshal\w+|__\w+__|__(?:(?:con|de)struct|toString|invoke|[gs]et|call)|\[.*)$|\]$/;
const SELF = new Set(['this', 'self', '$this']);

/** Code was only deleted, and what remains does what it did. */
export function onlyDeletesIn(diffs: readonly FileDiff[]): boolean {
  const gone = diffs.flatMap((diff) => diff.gone.filter(isCode));
  const goneWords = new Set(gone.flatMap(({ name, tokens }) => [name, ...tokens]));
  const lostFile = diffs.some((diff) => diff.isDeleted);
  const isDead = (one: Declaration, diff: FileDiff): boolean => {
    const owner = ownerName(one.name);
    const wentWithOwner = owner !== '' && diff.gone.some(({ name }) => name === owner);
    if (wentWithOwner) return true;
    if (one.kind === 'statement') return false;
    if (one.kind === 'wiring' && one.exported) {
      const exportedDeletedCode = goneWords.has(one.name) || gone.some(({ name }) => one.tokens.includes(name));
      return lostFile || exportedDeletedCode;
    }
    if (isStillUsed(one, diff)) return false;
    // `const server = listen()` may have been there for its effect, unless deleted code used it.
    const isComputed = one.kind === 'constant' && one.stub === undefined;
    return !isComputed || gone.some((other) => other !== one && other.tokens.includes(ownName(one.name)));
  };
  const onlyLosesDeadCode = (diff: FileDiff): boolean => {
    const otherChanges = [...diff.added, ...diff.exposed, ...diff.hidden, ...diff.reordered];
    return otherChanges.length === 0 && diff.gone.every((one) => isDead(one, diff));
  };
  return diffs.some((diff) => diff.gone.length > 0) && diffs.every((diff) => diff.isDeleted || onlyLosesDeadCode(diff));
}

/** Code that remains used the declaration, and now finds another of the same name, or none. */
function isStillUsed({ name, kind }: Declaration, { after }: FileDiff): boolean {
  const [owner, word] = [ownerName(name), ownName(name)];
  const hasNamesake = after.some((other) => isCode(other) && other.name === name);
  if (hasNamesake) return true;
  if (owner && (IMPLICIT.test(word) || overrides(owner, word, after))) return true;
  return after.some(({ tokens, name: user }) => {
    if (!tokens.includes(word)) return false;
    const uses = tokens.flatMap((token, at) => (token === word ? [at] : []));
    if (owner) {
      const isOwn = (receiver = ''): boolean =>
        receiver === ownName(owner) || (SELF.has(receiver) && ownerName(user) === owner);
      return uses.some((at) => isOwn(tokens[at - 2]));
    }
    // A local variable or a parameter may share the name of a deleted function, but is seldom called.
    const free = uses.filter((at) => tokens[at - 1] !== '.' && tokens[at + 1] !== ':');
    return kind === 'function' ? free.some((at) => tokens[at + 1] === '(' && ownName(user) !== word) : free.length > 0;
  });
}

/** The class inherits a method of that name from one in the same file. */
function overrides(owner: string, word: string, declarations: readonly Declaration[]): boolean {
  const header = declarations.find(({ name, kind }) => kind === 'class' && name === owner);
  return declarations.some(({ name }) => ownName(name) === word && header?.tokens.includes(ownerName(name)));
}
