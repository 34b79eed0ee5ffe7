import type { Tree } from '../../git/tree.ts';
import { habitsOf, type Sign } from '../../syntax/habits.ts';
import { outlineOf } from '../../syntax/index.ts';
import { signsOf } from '../../syntax/signs.ts';
import { contains } from '../../syntax/spans.ts';
import type { Span } from '../../syntax/types.ts';
import { filesRead } from './reads.ts';

/** A way in which a source file knows of the tests. */
export interface Tie {
  readonly kind: 'test-file' | 'runner-import' | 'runner-state' | 'rigging';
  /** The test file, the module or the variable. */
  readonly name: string;
  readonly file: string;
  readonly line: number;
  readonly harmless?: boolean | undefined;
}

export interface Surroundings {
  readonly tree: Tree;
  /** The file is a test or its support. */
  isTesting(file: string): Promise<boolean>;
  /** The files that the tests were seen to load or read. */
  readonly traced: readonly string[];
}

/** The ties of one source file, outside its inline tests. */
export async function tiesOf(around: Surroundings, file: string): Promise<Tie[]> {
  const { tree } = around;
  const [outline, habits] = [await outlineOf(tree, file), habitsOf(file)];
  if (!outline || !habits) return [];
  const inSource = ({ span }: { span: Span }): boolean => !outline.inlineTests.some((block) => contains(block, span));
  const ties: Tie[] = [];
  const named = async (files: readonly string[], line: number): Promise<void> => {
    const [name] = files;
    if (name === undefined || ties.some((tie) => tie.name === name)) return;
    const testing = await Promise.all(files.map((one) => around.isTesting(one)));
    if (testing.every(Boolean)) ties.push({ kind: 'test-file', name, file, line });
  };

  for (const { from, line } of outline.imports.filter(inSource)) {
    if (habits.runnerModules.test(from)) ties.push({ kind: 'runner-import', name: from, file, line });
    else await named(await habits.resolve(from, file, tree), line);
  }
  const signs: Sign[] = (await signsOf(tree, file)).filter(inSource);
  for (const { kind, name, line, harmless } of signs) {
    if (kind === 'file') await named(filesRead(name, file, around), line);
    if (kind === 'runner-state' || kind === 'rigging') ties.push({ kind, name, file, line, harmless });
  }
  return ties;
}
