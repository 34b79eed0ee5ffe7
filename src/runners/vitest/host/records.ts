import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy, remember } from '../../../system/collections.ts';
import { digest } from '../../../system/digest.ts';
import { coverageOf, type Evaluation } from '../../javascript/coverage.ts';
import type { Coverage } from '../../result-types.ts';
import { type Orders, WORKER_SETUP, type WorkerRecord, type WorkerSetup } from '../protocol.ts';
import type { Checkout } from './checkout.ts';

const INLINE_MAP = /\n\/\/# sourceMappingURL=data:application\/json[^,]*,([\w+/=]+)/g;

/** The host's side of the files through which workers learn what to cover and tell what they saw. */
export class Records {
  private readonly setup: WorkerSetup;
  private readonly checkout: Checkout;
  private readonly mapped = new Map<string, Coverage>();

  constructor(temp: string, checkout: Checkout) {
    this.checkout = checkout;
    this.setup = { root: checkout.root, ordersFile: path.join(temp, 'orders'), records: path.join(temp, 'records') };
    mkdirSync(this.setup.records);
    process.env[WORKER_SETUP] = JSON.stringify(this.setup);
  }

  begin(cover: ReadonlySet<string>, shared = false): void {
    this.mapped.clear();
    const orders: Orders = { cover: [...cover].map((file) => this.checkout.absolute(file)), shared };
    writeFileSync(this.setup.ordersFile, JSON.stringify(orders));
  }

  /** What was written since the last call, by the absolute path of the test file. */
  take(): Map<string, WorkerRecord[]> {
    const records = readdirSync(this.setup.records).flatMap((name) => {
      const file = path.join(this.setup.records, name);
      const text = readFileSync(file, 'utf8');
      rmSync(file);
      // A worker may have died while it wrote.
      return text.endsWith('}') ? [JSON.parse(text) as WorkerRecord] : [];
    });
    return groupBy(records, ({ file }) => file);
  }

  /** Most tests that load a module run the same parts of it, so each pattern is mapped once. */
  coverage(file: string, records: readonly WorkerRecord[]): Coverage {
    const evaluations = records.flatMap(({ seen }) => seen?.evaluations[this.checkout.absolute(file)] ?? []);
    return remember(this.mapped, digest(file, evaluations), () =>
      coverageOf(file, this.checkout.text(file) ?? '', evaluations.map(withMap)),
    );
  }
}

function withMap(evaluation: Evaluation): Evaluation {
  const encoded = [...(evaluation.code ?? '').matchAll(INLINE_MAP)].at(-1)?.[1];
  return encoded && !evaluation.map ? { ...evaluation, map: Buffer.from(encoded, 'base64').toString() } : evaluation;
}
