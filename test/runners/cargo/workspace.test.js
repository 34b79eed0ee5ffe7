import fs from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { readLibtest } from '../../../src/runners/cargo/libtest.ts';
import { manifest } from '../../../src/runners/cargo/manifest.ts';
import { append, replace } from '../../support/conformance.js';
import { createRepo } from '../../support/repo.js';
import { needs } from '../../support/toolchains.js';
import { crate, test } from './support.js';

describe.runIf(needs('cargo'))('a workspace in a subfolder', () => {
  let repo;
  let report;
  const shas = {};
  const errors = (step, from = report) =>
    from.findings
      .filter((one) => one.commit === shas[step] && one.severity === 'error')
      .map(({ rule, tests }) => [rule, ...tests]);

  beforeAll(async () => {
    repo = createRepo({
      '.gitignore': 'target\nCargo.lock\n',
      'rust/Cargo.toml': '[workspace]\nmembers = ["money", "cart", "rates"]\nresolver = "2"\n',
      'rust/money/Cargo.toml': crate('money'),
      'rust/money/src/lib.rs': 'pub fn cents(euros: u32) -> u32 {\n    euros * 100\n}\n',
      'rust/cart/Cargo.toml': crate('cart', '[dependencies]\nmoney = { path = "../money" }\n'),
      'rust/cart/src/lib.rs': 'pub mod sum;\n',
      'rust/cart/src/sum/mod.rs': `pub fn total(euros: u32) -> u32 {\n    money::cents(euros)\n}\n${test('sums', 'assert_eq!(total(2), 200);')}`,
      'rust/rates/Cargo.toml': crate('rates'),
      'rust/rates/tests/vat.rs': test('reads', 'assert_eq!(std::fs::read_to_string("vat.md").unwrap(), "20");'),
      'rust/rates/vat.md': '20',
    }).branch();
    const money = 'rust/money/src/lib.rs';
    shas.upstream = repo.commit('refactor: tidy cents', { [money]: replace('100', '101') });
    shas.prose = repo.commit('docs: note the rate', { 'rust/rates/vat.md': '21' });
    shas.untested = repo.commit('refactor: add euros', {
      [money]: append('// €\npub fn euros(cents: u32) -> u32 {\n    cents / 100\n}\n'),
    });
    repo.commit('fix: put both back', { [money]: replace('101', '100'), 'rust/rates/vat.md': '20' });
    shas.guard = repo.commit('refactor: guard the total', {
      'rust/cart/src/sum/mod.rs': replace('    money::', '    if euros > 99 {\n        return 7;\n    }\n    money::'),
    });
    report = await repo.audit('--jobs', '1');
  });

  it('sees a test in another crate break, and names the file that holds it', () => {
    expect(errors('upstream')).toEqual([['regression', 'rust/cart/src/sum/mod.rs > sums']]);
  });

  it('sees a test break through a file that it reads', () => {
    expect(errors('prose')).toEqual([['regression', 'rust/rates/tests/vat.rs > reads']]);
  });

  it('finds the function that no test runs, and not the one that another crate runs', () => {
    const untested = report.findings
      .filter(({ rule }) => rule === 'untested-code')
      .filter(({ commit }) => commit !== shas.guard);
    expect(untested).toMatchObject([{ commit: shas.untested, file: 'rust/money/src/lib.rs', line: 5 }]);
  });

  it('finds the branch that a refactor adds and no test takes', () => {
    expect(errors('guard')).toEqual([['untested-code']]);
  });

  it("builds nothing in the user's checkout", () => {
    expect(fs.readdirSync(repo.path('rust')).sort()).toEqual(['Cargo.toml', 'cart', 'money', 'rates']);
  });

  it('runs no stale code from the build folder of an earlier audit', async () => {
    const again = await repo.audit('--head', shas.upstream, '--no-cache');
    expect(errors('upstream', again)).toEqual(errors('upstream'));
  });
});

it('takes no result from what a failed test printed', () => {
  const printed =
    'running 1 test\ntest a - should panic ... FAILED\n\nfailures:\n\n---- a stdout ----\ntest b ... ok\n\nfailures:\n    a\n\n';
  expect(readLibtest(`${printed}test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured\n`)).toEqual({
    tests: [{ name: 'a', status: 'failed', output: 'test b ... ok' }],
    isComplete: true,
  });
  expect(readLibtest('running 2 tests\ntest a ... ok\n').isComplete).toBe(false);
});

it("tells a manifest's test settings from its dependencies", () => {
  const later = crate('shop', '[dependencies]\nitoa = "1"\n');
  expect(manifest.restoreHarness('Cargo.toml', crate('shop'), later)).toBe(later);
  const restored = manifest.restoreHarness('Cargo.toml', crate('shop'), `${later}[lib]\ntest = false\n`);
  expect([restored.includes('itoa'), restored.includes('test = false')]).toEqual([true, false]);
});

it.runIf(needs('cargo'))('runs a test with `harness = false` as one test', async () => {
  const repo = createRepo({
    '.gitignore': 'target\nCargo.lock\n',
    'Cargo.toml': crate('money', '[[test]]\nname = "own"\nharness = false\n'),
    'src/lib.rs': 'pub fn cents(euros: u32) -> u32 {\n    euros * 100\n}\n',
    'tests/own.rs': 'fn main() {\n    assert_eq!(money::cents(2), 200);\n}\n',
  }).branch();
  repo.commit('refactor: tidy cents', { 'src/lib.rs': replace('100', '101') });
  const { findings } = await repo.audit();
  expect(findings).toMatchObject([{ rule: 'regression', tests: ['tests/own.rs > own'] }]);
});
