import type { Declaration } from '../../syntax/types.ts';

/** A name that a JavaScript or Python file takes from another module. */
export interface Imported {
  readonly from: string;
  /** Its name in that module. Empty where it is the whole module. */
  readonly member: string;
  readonly local: string;
}

/** Undefined unless a declaration imports a name, or passes one on. */
export function importedBy({ kind, name, tokens }: Declaration): Imported | undefined {
  if (kind !== 'wiring' || tokens.at(-2) !== 'from') return undefined;
  const [, member = ''] = tokens;
  return { from: JSON.parse(tokens.at(-1) ?? '""'), member: member === '*' ? '' : member, local: name };
}
