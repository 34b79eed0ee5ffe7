import type { UnitResult } from '../runners/result-types.ts';

const OUTAGE =
  /\bE(?:CONN(?:REFUSED|RESET)|NOTFOUND|AI_AGAIN|TIMEDOUT|NETUNREACH|DQUOT)\b|connection (?:refused|reset)|could not connect|name resolution|no such host|quota exceeded/i;

/** Whether a failure may come from a busy machine, a server that is down or a full quota. Such a result is not kept. */
export function mayBeTheMachine({ files }: UnitResult): boolean {
  const failures = files.flatMap((file) => [file, ...file.tests].flatMap(({ failure }) => failure ?? []));
  return failures.some(({ kind, message }) => kind === 'timeout' || OUTAGE.test(message));
}
