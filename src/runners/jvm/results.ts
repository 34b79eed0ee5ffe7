import type { Tree } from '../../git/tree.ts';
import { outlineOf } from '../../syntax/index.ts';
import { groupBy } from '../../system/collections.ts';
import { completed } from '../compiled/results.ts';
import type { ReportedCase } from '../reports/types.ts';
import type { Failure, FileResult, TestResult } from '../result-types.ts';
import type { Workspace } from '../types.ts';
import { thrownFailure } from './failures.ts';

export const JVM_CODE = /\.(java|kt|groovy|scala)$/;

const ANNOTATED = /@(\w+\.)*\w*Test\b/;
const SPEC = /(:|extends)\s*\w*(Spec|Specification|Suite|Spek)\b/;
/** What JUnit and Gradle call a failure of a class as a whole. */
const WHOLE_CLASS = /^(|initializationError|executionError|classMethod)$/;

/** The results of one module, by the file of each class. `failure` is why some of its tests did not run. */
export async function moduleResults(
  { tree, root }: Workspace,
  files: readonly string[],
  cases: readonly ReportedCase[],
  failure: Failure | undefined,
): Promise<FileResult[]> {
  const homes = await homesOf(tree, files);
  const byFile = groupBy(cases, ({ className = '' }) => homes.get(className.replace(/\$.*/, '')) ?? files[0]);
  const resultOf = async (file: string): Promise<FileResult[]> => {
    const own = byFile.get(file) ?? [];
    const failureOf = ({ error }: ReportedCase): Failure | undefined => error && thrownFailure(error, file, root);
    const tests = own
      .filter((one) => !isWholeClass(one))
      .map((one): TestResult => {
        const { status, retried } = one;
        return {
          name: nameOf(one),
          status,
          ...(one.error && { failure: failureOf(one) }),
          ...(retried && { retried }),
        };
      });
    const ofClass = own.filter(isWholeClass).map(failureOf).find(Boolean);
    const results = await completed(tree, file, tests, ofClass ?? failure);
    if (ofClass) return [{ file, tests: results[0]?.tests ?? [], failure: ofClass }];
    const isHidden = failure && results.length === 0 && (await holdsUnreadTests(tree, file));
    return isHidden ? [{ file, tests: [], failure }] : results;
  };
  return (await Promise.all(files.map(resultOf))).flat();
}

/** Where the syntax shows no tests, only the words in a file say that it has some to hide. */
async function holdsUnreadTests(tree: Tree, file: string): Promise<boolean> {
  const text = (await tree.text(file)) ?? '';
  return (await outlineOf(tree, file))
    ? file.endsWith('.kt') && SPEC.test(text)
    : SPEC.test(text) || ANNOTATED.test(text);
}

export function packageOf(text: string): string {
  return /^\s*package\s+([\w.`]+)/m.exec(text)?.[1]?.replaceAll('`', '') ?? '';
}

/** The file of each top-level class, by its full name. A file may hold several, and Kotlin's need not follow packages. */
async function homesOf(tree: Tree, files: readonly string[]): Promise<Map<string, string>> {
  const homes = new Map<string, string>();
  for (const file of files) {
    const text = (await tree.text(file)) ?? '';
    for (const [, name = ''] of text.matchAll(/\b(?:class|object|record)\s+([\p{L}\d_]+)/gu)) {
      const full = [packageOf(text), name].filter(Boolean).join('.');
      if (!homes.has(full) || `/${file}`.includes(`/${name}.`)) homes.set(full, file);
    }
  }
  return homes;
}

function isWholeClass({ title = '', className }: ReportedCase): boolean {
  return WHOLE_CLASS.test(title) || title === className;
}

/** `shop.CartTest$Refunds` and `adds(int)[2]` make `CartTest > Refunds > adds > [2]`. Kotlin adds `$module` to what is internal. */
function nameOf({ className = '', title = '' }: ReportedCase): string[] {
  const [, method = title, row] =
    /^(.+?)(?:(?<! )\$\w+_\w*[tT]est)?(?:(?<! )[({][^(){}]*[)}])?((?<! )\[.*\])?$/s.exec(title) ?? [];
  return [...(className.split('.').at(-1) ?? '').split('$'), method, ...(row ? [row] : [])];
}
