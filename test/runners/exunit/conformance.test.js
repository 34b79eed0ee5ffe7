import { describe } from 'vitest';
import { conformance, replace } from '../../support/conformance.js';
import { needs } from '../../support/toolchains.js';

const [source, tests] = ['lib/shop.ex', 'test/shop_test.exs'];

describe.runIf(needs('elixir'))('ExUnit', () =>
  conformance({
    name: 'exunit',
    source,
    tests,
    red: {
      [tests]: replace('  end\nend', '  end\n\n  test "doubles" do\n    assert Shop.twice(21) == 42\n  end\nend'),
    },
    green: { [source]: replace('\nend', '\n  def twice(amount), do: amount * 2\nend') },
    skip: { [tests]: replace('  test "adds', '  @tag :skip\n  test "adds') },
    hides: false,
  }),
);
