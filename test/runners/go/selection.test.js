import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { openReplay } from '../compiled/support.js';
import { env, hasGo } from './support.js';

const RATE = 'package rate\n\nfunc Of(n int) int { return min(n, 9) + 1 }\n\nfunc Idle() int { return 7 }\n';
const FILES = {
  'go.mod': 'module example.com/shop\n\ngo 1.21\n',
  'rate/rate.go': RATE,
  'rate/more.go': 'package rate\n\nfunc Spare() int { return 8 }\n',
  'fee/fee.go':
    'package fee\n\nimport "example.com/shop/rate"\n\nfunc Fee() int { return rate.Of(1) }\n\nfunc idle() int { return rate.Spare() }\n',
  'fee/fee_test.go':
    'package fee\n\nimport "testing"\n\nfunc TestFee(t *testing.T) {\n\tif Fee() != 2 {\n\t\tt.Fail()\n\t}\n}\n',
  'rate/rate_test.go': 'package rate\n\nimport "testing"\n\nfunc TestIdle(t *testing.T) { Idle() }\n',
};

describe.runIf(hasGo)('a package that imports an edited one', () => {
  let replay;
  beforeAll(async () => {
    vi.stubEnv('PATH', env.PATH);
    replay = await openReplay(FILES);
  });
  afterAll(() => replay.close());

  it('is not run for a function that it never entered, or a new one', async () => {
    const edits = { 'rate/rate.go': `${RATE.replace('7', 'extra()')}\nfunc extra() int { return 7 }\n` };
    expect(await replay.after(edits)).toEqual({ ran: 1, failing: [] });
  });

  it('is run for a new function that hides a built-in one', async () => {
    const edits = { 'rate/more.go': `${FILES['rate/more.go']}\nfunc min(a, b int) int { return b }\n` };
    expect((await replay.after(edits)).failing).toEqual(['fee']);
  });

  it('is run for a deleted function that it names and never calls', async () => {
    expect((await replay.after({ 'rate/more.go': 'package rate\n' })).failing).toEqual(['fee']);
  });

  it('is run where the edited file compiled on another tree, and does not on this one', async () => {
    const calls = { 'rate/rate.go': RATE.replace('7', 'later()') };
    await replay.after({ ...calls, 'rate/more.go': `${FILES['rate/more.go']}\nfunc later() int { return 7 }\n` });
    expect((await replay.after(calls)).failing).toEqual(['fee', 'rate']);
  });

  it("kills a fault with another package's tests", async () => {
    expect(await replay.mutants('rate/rate.go')).toEqual(['ArithmeticOperator killed']);
  });
});
