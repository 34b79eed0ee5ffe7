import { groupBy, unique } from '../../system/collections.ts';
import type { Lack, Search, Unpassed } from './types.ts';

/** `process.env.NAME`, `os.environ.get("NAME")`, `os.Getenv("NAME")` and their like. */
const READ = /(?:\benv(?:iron)?(?:\.get|::var)?|getenv|LookupEnv)\W{1,3}(\w{3,})/gi;

/** Variables for want of which tests are skipped. The base must ask for them too, or the branch could invent one. */
export async function lackingVariables({ replay, base, unpassed }: Search): Promise<Lack[]> {
  const wantedBy = async (test: Unpassed): Promise<{ name: string; test: Unpassed }[]> => {
    const lines = ((await base?.text(test.file)) ?? '').split('\n');
    const isCause = (name: string, line: string): boolean => test.text.includes(name) || /skip|runIf/i.test(line);
    const names = lines.flatMap((line) =>
      [...line.matchAll(READ)].flatMap(([, name = '']) => (isCause(name, line) ? name : [])),
    );
    const unset = unique(names).filter((name) => name === name.toUpperCase() && !replay.hasVariable(name));
    return unset.map((name) => ({ name, test }));
  };
  const wanted = (await Promise.all(unpassed.filter(({ status }) => status === 'skipped').map(wantedBy))).flat();
  return [...groupBy(wanted, ({ name }) => name)].map(([name, group]) => ({
    kind: 'variable',
    name,
    cause: `Tests in ${group[0]?.test.file} are skipped, and they ask for the variable ${name}, which tests do not get.`,
    remedy: 'Name it under `env.pass` or `env.set` in .tdd.config.json.',
    tests: group.map(({ test }) => test),
  }));
}
