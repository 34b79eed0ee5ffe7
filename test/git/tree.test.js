import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { defaultBranch, listCommits } from '../../src/git/history.ts';
import { Repository } from '../../src/git/repository.ts';
import { Tree } from '../../src/git/tree.ts';
import { createRepo, tempFolder } from '../support/repo.js';

describe.each(['sha1', 'sha256'])('a %s repository', async (format) => {
  const big = 'x'.repeat(300_000);
  const repo = createRepo({ 'src/thé (1).js': 'a', 'src/deep/b.js': 'b', big, empty: '' }, [
    `--object-format=${format}`,
  ]);
  const first = repo.git('rev-parse', 'HEAD');
  const second = repo.commit('feat: two\n\nbody', { 'src/deep/b.js': null, 'src/thé (1).js': 'c' });
  const repository = await Repository.open(repo.path('src'));
  afterAll(() => repository.close());

  it('reads files of any name and size', async () => {
    const tree = await repository.treeOf(first);
    const texts = await Promise.all(['big', 'src/thé (1).js', 'empty', 'src'].map((file) => tree.text(file)));
    expect(texts).toEqual([big, 'a', '', undefined]);
    expect(tree.find(/\.js$/)).toEqual(['src/deep/b.js', 'src/thé (1).js']);
  });

  it('lists the changes between two commits', async () => {
    const changes = (await repository.treeOf(first)).changesTo(await repository.treeOf(second));
    expect(changes.map(({ path, after }) => [path, Boolean(after)])).toEqual([
      ['src/deep/b.js', false],
      ['src/thé (1).js', true],
    ]);
  });

  it('gives made-up content the id that git would', async () => {
    const edited = (await repository.treeOf(first)).with([
      ['src/thé (1).js', 'c'],
      ['src/deep/b.js', undefined],
    ]);
    expect(edited.changesTo(await repository.treeOf(second))).toEqual([]);
    expect(edited.hasFolder('src/deep')).toBe(false);
  });

  it('turns any tree into any other by their changes, and again from the recipe', async () => {
    const file = fc
      .array(fc.constantFrom('a', 'b', 'src'), { minLength: 1, maxLength: 3 })
      .map((parts) => parts.join('/'));
    const edits = fc.array(fc.tuple(file, fc.constantFrom('1', '2', undefined)));
    const origin = await repository.treeOf(first);
    const property = fc.asyncProperty(edits, edits, async (some, others) => {
      const [a, b] = [some, others].map((list) => list.reduce((tree, edit) => tree.with([edit]), origin));
      expect(a.with(a.changesTo(b).map(({ path, after }) => [path, after])).id).toBe(b.id);
      expect((await Tree.follow(repository.objects, b.recipe)).changesTo(b)).toEqual([]);
    });
    await fc.assert(property, { seed: 1 });
  });

  it('lists commits, parents first', async () => {
    expect(await listCommits(repository, ['HEAD'])).toMatchObject([
      { sha: first, parents: [] },
      { sha: second, parents: [first], subject: 'feat: two', message: 'feat: two\n\nbody' },
    ]);
    expect(await defaultBranch(repository)).toBe('main');
  });

  it('names an object that is missing', async () => {
    await expect(repository.objects.read('1'.repeat(first.length))).rejects.toThrow('lacks the object');
  });
});

it('refuses a folder that is no repository', async () => {
  await expect(Repository.open(tempFolder())).rejects.toThrow('not in the working tree of a git repository');
});

it('starts no new reader once the repository is closed, since that would keep tdd from ending', async () => {
  const repository = await Repository.open(createRepo({ 'a.txt': 'a' }).root);
  const { oid } = (await repository.treeOf(await repository.findCommit('HEAD'))).entry('a.txt');
  repository.close();
  await expect(repository.objects.read(oid)).rejects.toThrow('is closed');
});
