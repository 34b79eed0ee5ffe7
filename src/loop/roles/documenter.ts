import { diffLines } from 'diff';
import { configurationIn, type Sections } from '../../agents/prompts.ts';
import { isAncestor, patchOf } from '../../git/branches.ts';
import type { Tree } from '../../git/tree.ts';
import { commitTree } from '../../git/write.ts';
import { isProse } from '../../model/paths.ts';
import { bullets, clip } from '../../system/text.ts';
import { attempt, type Tries, withRetries } from '../turns/attempt.ts';
import type { AllowedEdits } from '../barrier/allowed-edits.ts';
import { textsOf } from '../changes.ts';
import { judgeFrom, requirePass } from '../gates/judging.ts';
import { fullMessage, messageOf } from '../messages.ts';
import { blameTurn, Escalation, Rejection } from '../rejection.ts';
import { advanceBranch } from '../result-branch.ts';
import type { Repo, Run } from '../run.ts';
import type { RepoState } from '../state.ts';
import { PATCH_LIMIT, wholeFeature } from './brief.ts';
import { readWorkAnswer } from './work-answer.ts';

/** What coding agents read at the start of each session. */
const MEMORY_FILES = ['AGENTS.md', 'CLAUDE.md'];
const MOST_NEW_MEMORY_LINES = 20;
const MAY_EDIT: AllowedEdits = {
  kinds: [],
  frozen: [],
  also: (file, kind) => kind === 'exempt' && isProse(file),
  memory: MEMORY_FILES,
};

type DocsCommit = NonNullable<RepoState['docs']>;

/** The last role. It brings the user docs and the agents' memory up to date, in one commit. The run can do without it. */
export async function documenter(run: Run, repo: Repo): Promise<void> {
  const { state, repository } = repo;
  const addsBehaviour = run.state.mode !== 'cover' && run.state.mode !== 'watch';
  if (!addsBehaviour || !run.policy.execution.document || state.docs === null) return;
  // A kill may have come between the record of the commit and the move of the branch.
  if (state.docs && (await isAncestor(repository, state.docs.sha, state.tip))) return;

  const sections = await sectionsFor(run, repo);
  try {
    state.docs = await withRetries(run, undefined, 'documenter', (tries) => writeDocs(run, repo, sections, tries));
  } catch (error) {
    if (!(error instanceof Escalation)) throw error;
    run.skip(run.repos.length > 1 ? `the docs of ${state.name}` : 'the docs', error.message);
    state.docs = null;
  }
  run.save();
  if (!state.docs) return;
  await advanceBranch(run, repo, state.docs.sha);
  run.save();
  run.emit('docs_written', undefined, { commit: state.docs.sha, files: state.docs.files });
}

async function writeDocs(run: Run, repo: Repo, sections: Sections, tries: Tries): Promise<DocsCommit | null> {
  const { repository, state } = repo;
  const before = await repository.treeOf(state.tip);
  const work = await attempt(run, undefined, { role: 'documenter', sections, repo, mayEdit: MAY_EDIT }, tries);
  const tree = await withBriefMemory(before, work.tree);
  const changes = before.changesTo(tree);
  if (changes.length === 0) return null;
  const deleted = changes.find(({ after }) => !after);
  if (deleted) throw new Rejection('forbidden-change', `The documenter may not delete ${deleted.path}.`);

  const files = changes.map(({ path }) => path);
  const summary = readWorkAnswer(work.text).summary ?? run.state.title;
  const message = messageOf('docs', undefined, summary, `Update ${new Intl.ListFormat('en-GB').format(files)}.`);
  const sha = await commitTree(repository, state.tip, tree, fullMessage(message));
  // Tests may run the examples in the docs.
  requirePass(await judgeFrom(run, repo, state.tip, sha).catch(blameTurn));
  await run.keep(repo, sha);
  return { sha, files };
}

/** Drops each list item that a memory file already holds, and rejects memory that is long or that sets the loop's rules. */
async function withBriefMemory(before: Tree, written: Tree): Promise<Tree> {
  let tree = written;
  for (const file of MEMORY_FILES.filter((one) => before.entry(one)?.oid !== written.entry(one)?.oid)) {
    const [earlier, later] = await textsOf(before, written, file);
    if (configurationIn(earlier).join() !== configurationIn(later).join()) {
      throw new Rejection('forbidden-change', `The section "TDD Configuration" of ${file} is the maintainers' own.`);
    }
    const { text, added } = withoutRepeats(earlier, later);
    if (added > MOST_NEW_MEMORY_LINES) {
      throw new Rejection('gate', `${file} gains ${added} lines. Keep the ${MOST_NEW_MEMORY_LINES} that matter most.`);
    }
    if (text !== later) tree = tree.with([[file, text === earlier ? before.entry(file) : text]]);
  }
  return tree;
}

function withoutRepeats(earlier: string, later: string): { text: string; added: number } {
  const gist = (line: string): string => line.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, '');
  const parts = diffLines(earlier, later).filter(({ removed }) => !removed);
  const known = new Set(parts.flatMap(({ added, value }) => (added ? [] : value.split('\n').map(gist))));
  const result = { text: '', added: 0 };
  for (const part of parts) {
    for (const line of part.value.split(/(?<=\n)/)) {
      const isItem = /^\s*[-*] /.test(line);
      if (part.added && isItem && known.has(gist(line))) continue;
      known.add(gist(line));
      result.text += line;
      if (part.added && line.trim() !== '') result.added += 1;
    }
  }
  return result;
}

async function sectionsFor(run: Run, repo: Repo): Promise<Sections> {
  const { base, tip } = repo.state;
  const tree = await repo.repository.treeOf(tip);
  const findings = run.stepsIn(repo).flatMap(({ reviews }) => reviews.flatMap((review) => review.findings));
  return {
    ...wholeFeature(run),
    'The memory file': MEMORY_FILES.find((file) => tree.entry(file)?.mode === 'file') ?? 'AGENTS.md, which is new',
    'Notes on the repository': run.state.research,
    'What the reviews found': clip(bullets(findings.map(({ message }) => message)), 10_000),
    'The diff': clip(await patchOf(repo.repository, base, tip), PATCH_LIMIT),
  };
}
