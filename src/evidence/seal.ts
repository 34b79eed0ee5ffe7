import type { CommitFacts } from '../trail/facts.ts';
import { subtract } from '../system/collections.ts';
import { digest } from '../system/digest.ts';
import { normalise } from './normalise.ts';

/** A seal starts with its commit's fingerprint. */
export const SEAL_LENGTH = 16;
const FINGERPRINT_LENGTH = 8;

/**
 * A seal is a checksum of a piece of evidence and of its commit's change. A rebase changes the commit ids and may
 * change the suite's totals, so without the seal, true evidence would look invented.
 */
export function sealOf(fingerprint: string, text: string): string {
  return `${fingerprint}${digest(fingerprint, normalise(text).replaceAll(' ', ''))}`.slice(0, SEAL_LENGTH);
}

/** The fingerprint that a seal was made with, if it was made for this text. */
export function unseal(seal: string, text: string): string | undefined {
  const fingerprint = seal.slice(0, FINGERPRINT_LENGTH);
  return sealOf(fingerprint, text) === seal ? fingerprint : undefined;
}

/** What a clean rebase keeps of a commit: its subject, its effect, and the lines of code that it adds. */
export async function fingerprintOf({ subject, editPhase, opened, closed, edits, tree }: CommitFacts): Promise<string> {
  const files = edits.files.filter(({ kind }) => kind !== 'exempt').map(({ path }) => path);
  const linesIn = async (side: typeof tree): Promise<string[]> => {
    const texts = await Promise.all(files.map((file) => side.text(file)));
    return texts.flatMap((text) => text?.split('\n').map((line) => line.trim()) ?? []);
  };
  const added = subtract(await linesIn(tree), await linesIn(edits.before)).filter((line) => line !== '');
  return digest(subject, editPhase, opened.length, closed.length, added.sort()).slice(0, FINGERPRINT_LENGTH);
}
