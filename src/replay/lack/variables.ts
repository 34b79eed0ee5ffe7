import { groupBy, unique } from '../../system/collections.ts';
import type { Lack, Search } from './types.ts';

/** `process.env.NAME`, `os.environ.get("NAME")`, `os.Getenv("NAME")` and their like. */
const READ = /(?:\benv(?:iron)?(?:\.get|::var)?|getenv|LookupEnv)\W{1,3}(\w{3,})/gi;

/** Variables for want of which tests are skipped. The base must ask for them too, or the branch could invent one. */
export async function lackingVariables({ replay, base, unpassed }: Search): Promise<Lack[]> {
  const skipped = unpassed.filter(({ status }) => status === 'skipped');
  const files = unique(skipped.map(({ file }) => file));
  const texts = await Promise.all(files.map((file) => base?.text(file)));
  const reads = new Map(files.map((file, at) => [file, readsIn(texts[at] ?? '')]));
  const wanted = skipped.flatMap((test) => {
    const causes = reads.get(test.file)?.filter(({ name, isInSkip }) => isInSkip || test.text.includes(name)) ?? [];
    const names = unique(causes.map(({ name }) => name));
    const unset = names.filter((name) => name === name.toUpperCase() && !replay.hasVariable(name));
    return unset.map((name) => ({ name, test }));
  });
  return [...groupBy(wanted, ({ name }) => name)].map(([name, group]) => ({
    kind: 'variable',
    name,
    cause: `Tests in ${group[0]?.test.file} are skipped, and they ask for the variable ${name}, which tests do not get.`,
    remedy: 'Name it under `env.pass` or `env.set` in .tdd.config.json.',
    tests: group.map(({ test }) => test),
  }));
}

/** The variables that a file reads. `isInSkip`: the line that reads it also skips tests. */
function readsIn(text: string): { name: string; isInSkip: boolean }[] {
  return text
    .split('\n')
    .flatMap((line) => [...line.matchAll(READ)].map(([, name = '']) => ({ name, isInSkip: /skip|runIf/i.test(line) })));
}
