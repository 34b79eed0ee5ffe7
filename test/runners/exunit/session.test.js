import { describe, expect, it } from 'vitest';
import { runner } from '../../../src/runners/exunit/runner.ts';
import { filesOf } from '../../support/conformance.js';
import { needs } from '../../support/toolchains.js';
import { openSuite } from '../cold/support.js';

const file = (name, body) => `defmodule ${name} do\nuse ExUnit.Case\n${body}\nend\n`;

describe.runIf(needs('elixir'))('ExUnit', () => {
  it('runs the other files apart from one that does not compile, and fails all where the source does not', async () => {
    const suite = await openSuite(runner, {
      ...filesOf('exunit'),
      'test/a_test.exs': file('ATest', 'describe "é" do\ntest "fails" do\nassert 1 == 2\nend\nend'),
      'test/b_test.exs': file('BTest', 'test "lacks" do\n%Nowhere{}\nend'),
    });
    expect(await suite.run()).toEqual({
      'test/a_test.exs': ['ATest > é > fails: assertion'],
      'test/b_test.exs': ['file: missing'],
      'test/shop_test.exs': ['ShopTest > adds the fee: passed'],
    });
    expect((await suite.run({ 'lib/shop.ex': 'defmodule Shop do' }))['test/shop_test.exs']).toEqual(['file: syntax']);
    await expect(suite.run({ 'mix.exs': 'raise "no project"' })).rejects.toThrow('exunit stopped without a report');
  });
});
