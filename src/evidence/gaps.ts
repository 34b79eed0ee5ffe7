import type { Trail } from '../trail/facts.ts';
import { openTests } from '../ledger/ledger.ts';
import { count, shortSha } from '../system/text.ts';
import { type Cycle, cyclesOf, LEFT_OUT } from './cycles.ts';
import { namedAs, type Quoted, quotedIn } from './resolve.ts';

export interface Gap {
  readonly message: string;
  readonly mild: boolean;
}

/** What a pull request's text lacks, of the evidence that its range calls for. */
export async function gapIn(
  trail: Trail,
  { text, truncated = false }: { text: string; truncated?: boolean },
): Promise<Gap | undefined> {
  const cycles = cyclesOf(trail);
  const [first] = cycles;
  if (!first) return undefined;
  const quoted = await quotedIn(trail, text);
  const [reds, greens] = [new Set(namedAs(quoted, 'red')), new Set(namedAs(quoted, 'green'))];
  const unnamed = cycles.filter((cycle) => !greens.has(cycle.green) || !cycle.reds.some((red) => reds.has(red)));

  if (truncated) {
    const message = 'The forge cut the description short, and the part that it gave names no red or green commit.';
    return quoted.entries.length === 0 ? { message, mild: true } : undefined;
  }
  if (unnamed.length === cycles.length) {
    const message = `The pull request does not name a red commit and its green, such as ${pairOf(first)}.`;
    return { message, mild: false };
  }
  const lacking = (['red', 'green'] as const).filter((phase) => !showsRun(quoted, phase));
  if (lacking.length > 0) {
    const message = `The pull request lacks the runner's output for the ${lacking.join(' and the ')}, in a code block.`;
    return { message, mild: false };
  }
  if (!unnamed[0] || text.includes(LEFT_OUT)) return undefined;
  const message = `The pull request leaves out ${count(unnamed.length, 'cycle')}, such as ${pairOf(unnamed[0])}.`;
  return { message, mild: true };
}

function showsRun(quoted: Quoted, phase: 'red' | 'green'): boolean {
  const { entries, outputs } = quoted;
  if (entries.some((entry) => entry.phase === phase && entry.sealed?.hasOutput)) return true;
  if (outputs.some((output) => output[phase])) return true;
  // Where other tests are open, the run of a green has failures too.
  const hasFailures = namedAs(quoted, 'green').some(({ ledger }) => openTests(ledger).length > 0);
  return phase === 'green' && hasFailures && outputs.flatMap(({ summaries }) => summaries).length > 1;
}

function pairOf({ reds: [red], green }: Cycle): string {
  return red && red !== green
    ? `${shortSha(red.sha)} and ${shortSha(green.sha)}`
    : `${shortSha(green.sha)}, which is both`;
}
