import { unique } from '../../system/collections.ts';
import type { Trace } from '../result-types.ts';

/** From the narrowest to the widest. */
const WIDTHS: readonly Trace['beyond'][] = ['nothing', 'data', 'tree', 'subprocess'];

export function wider(a: Trace['beyond'], b: Trace['beyond']): Trace['beyond'] {
  return WIDTHS.indexOf(a) > WIDTHS.indexOf(b) ? a : b;
}

/** The trace of a result that depends on all of these. */
export function joinTraces(traces: readonly Partial<Trace>[]): Trace {
  const all = (key: 'loads' | 'reads' | 'lists' | 'packages'): string[] =>
    unique(traces.flatMap((trace) => trace[key] ?? [])).sort();
  const beyond = traces.map((trace) => trace.beyond ?? 'nothing').reduce(wider, 'nothing');
  return { loads: all('loads'), reads: all('reads'), lists: all('lists'), packages: all('packages'), beyond };
}
