import { beforeAll, describe, expect, it } from 'vitest';
import { createRepo } from '../../support/repo.js';
import { needs } from '../../support/toolchains.js';
import { crate } from './support.js';

const documented = (example, code) => `/// \`\`\`\n/// ${example}\n/// \`\`\`\n${code}\n`;

describe.runIf(needs('cargo'))('doc tests', () => {
  let report;
  beforeAll(async () => {
    const repo = createRepo({
      '.tdd.config.json': '{ "framework": { "testCommand": "cargo test --workspace --features spare" } }',
      'Cargo.toml': '[workspace]\nmembers = ["sizes", "other"]\nresolver = "2"\n',
      'other/Cargo.toml': crate('other', '[features]\nspare = []\n'),
      'other/src/lib.rs': '',
      'sizes/Cargo.toml': crate('sizes'),
      'sizes/src/lib.rs': '',
    }).branch();
    repo.commit('feat: compare sizes', {
      'sizes/src/lib.rs': [
        documented('assert_eq!(sizes::larger(1, 2), 2);', 'pub fn larger<T: Ord>(a: T, b: T) -> T { a.max(b) }'),
        documented('assert_eq!(sizes::twice(2), 4);', '#[inline]\npub fn twice(a: u32) -> u32 { a * 2 }'),
        'pub fn smaller<T: Ord>(a: T, b: T) -> T { a.min(b) }\n',
      ].join('\n'),
    });
    report = await repo.audit('--rule', 'hollow-test=off');
  });

  it('run with a feature that only another crate has', () => {
    expect(report.commits.map(({ phase }) => phase)).toEqual(['combined']);
  });

  it('count as tests of generic and inlined functions', () => {
    expect(report.findings.filter(({ rule }) => rule === 'untested-code').map(({ message }) => message)).toEqual([
      'No passing test executes smaller(), which this commit adds.',
    ]);
  });
});
