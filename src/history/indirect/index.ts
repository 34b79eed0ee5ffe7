import { remember } from '../../system/collections.ts';
import type { Edits } from '../edits.ts';
import { overriders } from '../overrides.ts';
import { staleArguments } from './arguments.ts';
import { capturedNames } from './captured-names.ts';
import { changedDecorators } from './decorators.ts';
import { changedLoading } from './loading.ts';
import { changedOrder } from './order.ts';
import { staleUsers } from './stale-users.ts';
import type { IndirectChange } from './types.ts';

const known = new WeakMap<Edits, Promise<IndirectChange[]>>();

/** What a rename, a move, a deletion or a new order does to the code that it leaves alone. */
export function indirectChanges(edits: Edits): Promise<IndirectChange[]> {
  return remember(known, edits, async () => {
    const finders = [
      capturedNames,
      changedDecorators,
      changedLoading,
      changedOrder,
      staleArguments,
      staleUsers,
      uncoveredMethods,
    ];
    return (await Promise.all(finders.map((find) => find(edits)))).flat();
  });
}

/** A method that is deleted or renamed uncovers the one that it overrode, or the language's own. */
async function uncoveredMethods({ source, after }: Edits): Promise<IndirectChange[]> {
  const gone = await overriders(source.diffs, 'gone', after);
  return gone
    .filter(({ inherited }) => !inherited)
    .map(({ file, method }) => ({ file, code: undefined, reason: `the language called \`${method.name}\` by itself` }));
}
