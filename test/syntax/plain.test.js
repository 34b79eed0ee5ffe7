import { expect, it } from 'vitest';
import { plainCode } from '../../src/syntax/plain.ts';

it('leaves out the comments, docs and specs of Elixir', () => {
  const text =
    'defmodule Shop do\r\n  @moduledoc """\r\n  Fees.\r\n  """\r\n  # why\r\n  @doc "Adds."\r\n  @spec fee(integer) :: integer\r\n  def fee(a), do: a\r\nend\r\n';
  expect(plainCode('lib/shop.ex', text)).toBe('defmodule Shop do def fee(a), do: a end');
});

it('keeps an interpolation, an attribute that is code, and the lines of a data file', () => {
  expect(plainCode('lib/shop.ex', '#{fee}\n@fee 10\n')).toBe('#{fee} @fee 10');
  expect(plainCode('test/data.txt', '# one\n// two\n')).toBe('# one // two');
});
