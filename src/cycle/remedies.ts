import { pathspecOf } from '../git/pathspec.ts';
import { blocks, type CommitReport, type Finding } from '../model/report.ts';
import { shellLine } from '../system/text.ts';

const FILES_SHOWN = 6;

/** A rule's own remedy mends a commit that exists. An error in one that has not been made may need another. */
export function beforeCommit(finding: Finding, commit: CommitReport, amend: boolean): Finding {
  return { ...finding, remedy: (blocks(finding) && remedyBeforeCommit(finding, commit, amend)) || finding.remedy };
}

function remedyBeforeCommit(finding: Finding, commit: CommitReport, amend: boolean): string | undefined {
  if (commit.phase === 'merge' && finding.rule !== 'regression') {
    return 'Take out of the merge what is not needed to join the two sides, and make it in a cycle of its own.';
  }
  const named = (wanted: (kind: string) => boolean, otherwise: string): string => {
    const files = commit.files.filter(({ kind }) => wanted(kind)).map(({ path }) => pathspecOf(path));
    return files.length > FILES_SHOWN ? otherwise : shellLine(files);
  };
  const source = named((kind) => kind === 'source', '<the source files>');
  const tests = named((kind) => kind !== 'source' && kind !== 'exempt', '<the test files>');
  const takeOut = `Take the source out of this commit with \`git restore --staged --source=HEAD~ ${source}\``;
  // `git commit PATH` leaves the rest where it is, staged or not.
  const red = (files: string): string => `\`git commit ${files} -m "test: add failing spec for …"\``;
  const mayKeepBehaviour = commit.claim !== 'green' && !finding.difference;
  const unchanged = mayKeepBehaviour
    ? ' If behaviour is unchanged, a passing test that executes this code will do.'
    : '';
  const remedies: Partial<Record<Finding['rule'], string | undefined>> = {
    'no-red': `${amend ? `${takeOut}. ` : ''}Write a test that fails without this change, \`git add\` it, and commit it first: ${red('<test file>')}.${unchanged} If this code is no part of the product, list it under \`exempt\` in the policy.`,
    'combined-commit': amend
      ? `${takeOut}, commit the tests as the red, then the source.`
      : `Commit the tests first, then the rest: ${red(tests || '<the tests>')}`,
    'still-red': 'Make the test pass, stage all that it needs, and commit again. Only staged changes were tested.',
    'hollow-test': amend
      ? undefined
      : `Make the test call the real function and check the exact result. Commit that first, then this change: ${red(shellLine([pathspecOf(finding.file ?? '')]))}`,
    regression:
      'Make it pass again, stage that, and commit again. If the test is out of date, change it first, in a red of its own.',
  };
  if (finding.rule === 'broken-red') return finding.remedy.replace('amend this commit', 'stage it again');
  return remedies[finding.rule];
}
