import type { FailureKind, Reading } from './types.ts';

const SIGNED_OUT =
  /not (logged|signed) in|please (run \S*login|log ?in|sign in)|(invalid|missing|incorrect|no) api[ _-]?key|missing environment variable|401 unauthorized|authentication[ _](failed|error|required)/i;
const RATE_LIMITED = /\b429\b|rate[ _-]?limit|too many requests|usage limit|overloaded/i;

/** Classifies the last output of a program that failed. */
export function failureOf(output: string, code: number | undefined): Reading['failure'] {
  const last = output.trim().split('\n').slice(-5).join('\n').slice(-1000);
  const ending = code === undefined ? 'It was killed.' : `It exited with ${code}.`;
  return { kind: kindOf(last), message: `${ending} ${last}`.trim() };
}

function kindOf(output: string): FailureKind {
  if (SIGNED_OUT.test(output)) return 'signed-out';
  return RATE_LIMITED.test(output) ? 'rate-limited' : 'crashed';
}
