import kleur from 'kleur';
import { toTddError } from '../system/errors.ts';
import { renderError } from '../system/terminal.ts';

type Action = 'commit' | 'push';

/** The line that ends a blocked commit or push. */
export function stopped(what: Action, why: string): string {
  return `${kleur.red().bold(`tdd stopped this ${what}`)}: ${why}`;
}

/** The line that ends a commit or push which goes ahead without having passed. */
export function letThrough(what: Action, why: string): string {
  return `${kleur.yellow().bold(`tdd lets this ${what} through`)}: ${why}`;
}

/** With an `excuse`, the commit or push goes ahead. */
export function cannotVerify(error: unknown, what: Action, excuse?: string): string {
  const ending = excuse
    ? letThrough(what, excuse)
    : `${stopped(what, 'it could not be verified.')}
  \`tdd doctor\` checks the set-up. To ${what} unchecked, put TDD=0 before the command; CI will still audit it.`;
  return `${renderError(toTddError(error))}\n\n${ending}`;
}
