import { describe, expect, it } from 'vitest';
import { createRepo } from '../support/repo.js';
import { fee, SHOP, spec } from '../support/shop.js';

const FILE = 'test/fee.test.js';
const SLOW = `${spec('waits', 'await new Promise((done) => setTimeout(done, 800));')}
test('sets the hours', () => { globalThis.hours = 9; });
test('charges', () => { assert.equal(fee(3), 6); });
`;

/** Audits one commit that caps the fee and adds a test to a slow file, with and without `--full`. */
async function auditWith(body) {
  const repo = createRepo({ ...SHOP, [FILE]: SLOW }).branch();
  repo.commit('feat: cap the fee', {
    ...fee('Math.min(hours * 2, 12)'),
    [FILE]: `${SLOW}test('caps', () => { ${body} });\n`,
  });
  const audit = async (...flags) => {
    const args = ['audit', '--format', 'json', '--rule', 'combined-commit=off', ...flags];
    const { stdout, stderr } = await repo.tdd(args, { env: { NODE_DEBUG: 'tdd' } });
    const { verdict, findings, summary } = JSON.parse(stdout);
    const rules = findings.map(({ rule }) => rule);
    // One such run is that of the earlier tests on the commit's source.
    const onOwnSource = `(${FILE}), on ${repo.git('rev-parse', 'HEAD^{tree}').slice(0, 7)} + ${FILE}`;
    const ranAlone = stderr.split('\n').filter((line) => line.endsWith(onOwnSource)).length > 1;
    return { said: { verdict, rules, failWithout: summary.failWithout }, ranAlone };
  };
  const [usual, full] = [await audit(), await audit('--full')];
  expect(usual.said).toEqual(full.said);
  expect(full.ranAlone).toBe(false);
  return usual;
}

describe.concurrent('a new test in a slow file', () => {
  it('is probed alone', async () => {
    expect(await auditWith('assert.equal(fee(9), 12);')).toEqual({
      said: { verdict: 'pass', rules: [], failWithout: [`${FILE} > caps`] },
      ranAlone: true,
    });
  });

  it('earns nothing by failing without its neighbour', async () => {
    const { said } = await auditWith('assert.equal(fee(globalThis.hours - 8), 2);');
    expect(said).toMatchObject({ verdict: 'fail', rules: ['no-red'], failWithout: [] });
  });

  it('earns its red where it fails only after its neighbour', async () => {
    const { said } = await auditWith('assert.equal(fee(globalThis.hours ?? 6), 12);');
    expect(said).toMatchObject({ verdict: 'pass', failWithout: [`${FILE} > caps`] });
  });
});
