import { existsSync } from 'node:fs';
import path from 'node:path';
import { defaultPolicy, parsePolicy, POLICY_FILE } from '../../config/parse.ts';
import type { Repository } from '../../git/repository.ts';
import type { Tree } from '../../git/tree.ts';
import { projectsOf } from '../../replay/projects.ts';
import { count } from '../../system/text.ts';
import { describeProjects, noRunner } from '../projects.ts';
import { type CommitStyle, readCommitStyle } from './commit-style.ts';
import type { Questions } from './questions.ts';

const SCHEMA = './node_modules/tdd-audit/schema.json';

export interface Drafted {
  /** Undefined where the repository has a policy. */
  text: string | undefined;
  /** What was found and chosen, a sentence each. */
  notes: string[];
}

/** A first policy. A runner that is detected is left out of it, so that detection follows the project as it changes. */
export async function draftPolicy(repository: Repository, tree: Tree, questions: Questions): Promise<Drafted> {
  const existing = await tree.text(POLICY_FILE);
  const detected = await projectsOf(
    tree,
    existing === undefined ? defaultPolicy() : parsePolicy(existing, POLICY_FILE),
  );
  if (detected.length === 0 && (existing !== undefined || !questions.asked)) throw noRunner();
  if (existing !== undefined) return { text: undefined, notes: [`The tests run with ${describeProjects(detected)}.`] };

  const framework = detected.length > 0 ? undefined : await askForRunner(tree, questions);
  const { chosen, note } = await askHowToJudge(await readCommitStyle(repository), questions);
  const settings = {
    $schema: existsSync(path.join(repository.root, SCHEMA)) ? SCHEMA : undefined,
    framework,
    ...chosen,
  };
  const text = `${JSON.stringify(settings, null, 2)}\n`;
  const projects = await projectsOf(tree, parsePolicy(text, 'What you typed'));
  return { text, notes: [`The tests run with ${describeProjects(projects)}.`, note] };
}

async function askHowToJudge(style: CommitStyle, questions: Questions): Promise<{ chosen: object; note: string }> {
  const { combined, separate, suggestsCombined, squashed, suggestsSquash } = style;
  const squashes = `${count(squashed, 'recent commit')} came from squashed pull requests.`;
  if (suggestsSquash && (await questions.confirm(`${squashes}\nJudge each branch as one commit?`, true))) {
    return {
      chosen: { squash: true, rules: { 'combined-commit': 'off' } },
      note: `${squashes} So a branch is judged as one commit. "squash" in ${POLICY_FILE} sets that.`,
    };
  }

  const seen = `Of the recent commits with tests, ${combined} also change source and ${separate} do not.\n`;
  const question = 'Allow a test and its code in one commit? The test must still fail without the code.';
  const allowed = await questions.confirm(combined + separate > 0 ? seen + question : question, suggestsCombined);
  const rule = allowed
    ? `A test and its code may share a commit${suggestsCombined ? `, as in ${count(combined, 'recent commit')}` : ''}.`
    : 'A failing test needs a commit of its own, before its code.';
  return {
    chosen: { rules: { 'combined-commit': allowed ? 'off' : 'error' } },
    note: `${rule} "combined-commit" in ${POLICY_FILE} sets that.`,
  };
}

async function askForRunner(tree: Tree, questions: Questions): Promise<object> {
  const testCommand = await questions.text('No test runner was found. Which command runs the tests?', 'make test');
  if (testCommand === '') throw noRunner();
  const projects = await projectsOf(tree, { projects: [], framework: { dir: '.', testCommand } });
  if (projects.some(({ runner }) => runner !== 'command')) return { testCommand };
  const report = await questions.text(
    'Which JUnit XML file does it write? Leave this empty if it prints TAP.',
    'reports/junit.xml',
  );
  return { testCommand, report: report === '' ? { format: 'tap' } : { format: 'junit', path: report } };
}
