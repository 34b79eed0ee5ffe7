import { describe } from 'vitest';
import { conformance, replace } from '../../support/conformance.js';
import { needs } from '../../support/toolchains.js';

const [source, tests] = ['lib/shop.rb', 'spec/shop_spec.rb'];
const test = "\n  it 'doubles' do\n    expect(Shop.twice(21)).to eq(42)\n  end\n";

describe.runIf(needs('rspec'))('RSpec', () =>
  conformance({
    name: 'rspec',
    source,
    tests,
    red: { [tests]: (text) => `require 'twice'\n${text.replace(/end\n$/, `${test}end\n`)}` },
    green: { 'lib/twice.rb': 'module Shop\n  def self.twice(amount)\n    amount * 2\n  end\nend\n' },
    skip: { [tests]: replace("it 'adds", "xit 'adds") },
  }),
);
