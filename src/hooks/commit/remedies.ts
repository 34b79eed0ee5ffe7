import type { CommitReport, Finding } from '../../audit/report.ts';
import { shellLine } from '../../system/text.ts';

const FILES_SHOWN = 6;

/** A rule's own remedy mends a commit that exists. This is the way out for one that has not been made, where it differs. */
export function remedyBeforeCommit(finding: Finding, commit: CommitReport, amend: boolean): string | undefined {
  if (commit.phase === 'merge' && finding.rule !== 'regression') {
    return 'Take out of the merge what is not needed to join the two sides, and make it in a cycle of its own.';
  }
  const source = commit.files.filter(({ kind }) => kind === 'source').map(({ path }) => `:/${path}`);
  const files = source.length > FILES_SHOWN ? '<the source files>' : shellLine(source);
  const unstage = `\`git restore --staged ${amend ? '--source=HEAD~ ' : ''}${files}\``;
  const remedies: Partial<Record<Finding['rule'], string | undefined>> = {
    'no-red': `Unstage the change with ${unstage}, commit a test that fails without it, then commit the change. If behaviour is unchanged, begin the subject with \`refactor:\`.`,
    'combined-commit': `Unstage the source with ${unstage}, commit the tests as "test: add failing spec for …", then add and commit the source.`,
    'still-red': 'Make the test pass, stage all that it needs, and commit again. Only staged changes were tested.',
    'hollow-test': amend
      ? undefined
      : `Make the test call the real function and check the exact result. Commit the test alone as a red, with \`git commit ${shellLine([`:/${finding.file}`])}\`, then this change.`,
    regression:
      'Make it pass again, stage that, and commit again. If the test is out of date, change it first, in a red of its own.',
  };
  if (finding.rule === 'broken-red') return finding.remedy.replace('amend this commit', 'stage it again');
  return remedies[finding.rule];
}
