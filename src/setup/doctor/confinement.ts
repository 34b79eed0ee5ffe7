import { makeFolder, storeFolder } from '../../runners/store.ts';
import { storeLimit } from '../../runners/store-limit.ts';
import { findSandbox } from '../../sandbox/availability.ts';
import type { Result } from './result.ts';

/** A missing sandbox is only a warning: the hooks and an audit of the checked-out branch still work. */
export async function checkSandbox(): Promise<Result> {
  const found = await findSandbox();
  if (found.kind === 'available') return { status: 'ok', message: `${found.backend.name} confines the tests.` };
  const message = `Tests run unconfined, and an audit of another branch is refused: ${found.reason}.`;
  return { status: 'warning', message, remedy: found.remedy };
}

export async function checkStore(): Promise<Result> {
  makeFolder(storeFolder());
  return { status: 'ok', message: `${storeFolder()}, up to ${storeLimit()} MB.` };
}
