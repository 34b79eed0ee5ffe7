import { describe, expect, it } from 'vitest';
import { runner } from '../../../src/runners/rspec/runner.ts';
import { needs } from '../../support/toolchains.js';
import { openSuite } from '../cold/support.js';

const group = (name, body) => `RSpec.describe '${name}' do\n${body}\nend\n`;

describe.runIf(needs('rspec'))('RSpec', () => {
  it('runs the other files apart from those that do not load or that end the process', async () => {
    const suite = await openSuite(runner, {
      '.rspec': '--order rand --fail-fast --require spec_helper',
      'spec/spec_helper.rb': 'RSpec.configure { |config| config.filter_run_excluding :slow }',
      'spec/a_spec.rb': group(
        'a',
        `it('fails "é"') { expect(1).to eq 2 }\nit('lacks') { nowhere }\nit { expect(1).to eq 1 }\nit('crawls', :slow) {}`,
      ),
      'spec/b_spec.rb': 'RSpec.describe(Nowhere) {}',
      'spec/c_spec.rb': "RSpec.describe 'c' do",
      'spec/d_spec.rb': group('d', "it('leaves') { exit 0 }"),
    });
    expect(await suite.run()).toEqual({
      'spec/a_spec.rb': ['a > fails "é": assertion', 'a > lacks: missing', 'a > : passed', 'a > crawls: skipped'],
      'spec/b_spec.rb': ['file: missing'],
      'spec/c_spec.rb': ['file: syntax'],
      'spec/d_spec.rb': ['file: exception'],
    });
  });

  it('fails every file where the helper lacks a file, and takes its other errors for a crash', async () => {
    const suite = await openSuite(runner, {
      '.rspec': '--require spec_helper',
      'spec/a_spec.rb': group('a', "it('passes') {}"),
    });
    expect(await suite.run({ 'spec/spec_helper.rb': "require 'shop'" })).toEqual({
      'spec/a_spec.rb': ['file: missing'],
    });
    await expect(suite.run({ 'spec/spec_helper.rb': "raise 'no database'" })).rejects.toThrow(
      'rspec stopped without a report',
    );
  });
});
