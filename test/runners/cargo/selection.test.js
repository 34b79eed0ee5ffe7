import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { needs } from '../../support/toolchains.js';
import { openReplay } from '../compiled/support.js';
import { crate, test } from './support.js';

const LIB = 'rate/src/lib.rs';
const RATE = `pub fn of(n: u32) -> u32 {\n    n + 1\n}\n\npub fn idle() -> u32 {\n    7\n}\n\n#[cfg(test)]\nfn helper() -> u32 {\n    7\n}\n`;
const FILES = {
  'Cargo.toml': '[workspace]\nmembers = ["rate", "fee"]\nresolver = "2"\n',
  'rate/Cargo.toml': crate('rate', '[features]\nspare = []\n'),
  [LIB]: RATE,
  'fee/Cargo.toml': crate('fee', '[dependencies]\nrate = { path = "../rate" }\n'),
  'fee/src/lib.rs': test('adds', 'assert_eq!(rate::of(1), 2);'),
};

describe.runIf(needs('cargo'))('a crate that uses an edited one', () => {
  let replay;
  beforeAll(async () => {
    replay = await openReplay(FILES);
  });
  afterAll(() => replay.close());

  it('is not run for a red there that does not compile', async () => {
    expect(await replay.after({ [LIB]: RATE + test('lacks', 'absent();') })).toEqual({ ran: 1, failing: ['rate/lib'] });
  });

  it('is not run for a function that it never entered, or a new one', async () => {
    const edits = { [LIB]: `${RATE.replace('7', 'extra()')}\nfn extra() -> u32 {\n    7\n}\n` };
    expect(await replay.after(edits)).toEqual({ ran: 1, failing: [] });
  });

  it('is run where that function compiles only with the tests beside it', async () => {
    expect((await replay.after({ [LIB]: RATE.replace('7', 'helper()') })).failing).toEqual(['fee/lib']);
  });

  it("kills a fault with another crate's tests", async () => {
    expect(await replay.mutants(LIB)).toEqual(['ArithmeticOperator killed']);
  });
});
