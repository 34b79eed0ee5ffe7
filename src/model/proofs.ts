/** Every way in which a change can be settled, with the words that a report puts after its count. */
export const PROOFS = {
  red: 'needed by a red',
  'derived-red': 'needed by a test that came with it',
  'same-program': 'the same program',
  compared: 'compared, with no difference found',
  'out-of-scope': 'out of scope',
  'on-its-word': 'taken on its word',
  reverted: 'undone by a revert',
  'still-passes': 'still passing as first written',
  'same-values': 'checking the same values',
  replaced: 'replaced by a closed red',
  'subject-gone': 'gone with the code under test',
  withdrawn: 'rewritten or withdrawn before any source changed',
  'failed-at-base': 'failed at the base too',
  waived: 'waived',
} as const;

export type ProofKind = keyof typeof PROOFS;
