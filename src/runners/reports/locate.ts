import path from 'node:path';
import type { Tree } from '../../git/tree.ts';
import type { TestCase } from '../../syntax/types.ts';
import { groupBy } from '../../system/collections.ts';
import type { TestName } from '../types.ts';
import type { TestFile } from './test-files.ts';
import type { ReportedCase } from './types.ts';

/** Where a report was made. */
export interface Site {
  readonly tree: Tree;
  /** The absolute path of the checkout. */
  readonly root: string;
  readonly dir: string;
  readonly files: readonly TestFile[];
}

export interface Located {
  /** The project's folder, where no file can be found. */
  readonly file: string;
  /** Undefined where the case stands for the file itself. */
  readonly name: TestName | undefined;
  /** The test in the source of which the case is only one assertion. */
  readonly partOf?: TestCase;
}

interface Declared {
  readonly file: string;
  readonly test: TestCase;
}

const FILE_FAILURE = /^(\(unhandled error\)|Test suite failed to run|initializationError)$/;

/**
 * Gives a function that finds each case, in the order of the report, in the source. A test must get the same place
 * whether it passed or failed, so a stack never decides.
 */
export function locator(site: Site): (reported: ReportedCase) => Located {
  const declared = site.files.flatMap(({ path: file, tests }) => tests.map((test) => ({ file, test })));
  const byName = groupBy(declared, ({ test }) => keyOf(test.name));
  const byTitle = groupBy(declared, ({ test }) => keyOf(test.name.slice(-1)));
  const tables = declared.filter(({ test }) => test.pattern !== undefined);
  const taken = new Set<Declared>();
  let previous: string | undefined;

  // Two files may use one title. Runners report file by file, so the last file comes first.
  const choose = (options: readonly Declared[] | undefined, file: string | undefined): Declared | undefined => {
    const fitting = (options ?? []).filter((option) => file === undefined || option.file === file);
    const free = fitting.filter((option) => !taken.has(option));
    return free.find((option) => option.file === previous) ?? free[0] ?? fitting.at(-1);
  };

  const locate = (reported: ReportedCase): Located => {
    const { title, className = '', heading } = reported;
    const named = [reported.file, className, ...reported.suites, title]
      .map((hint) => fileNamed(hint, site))
      .find(Boolean);
    const file =
      named ?? fileOfClass(className || (reported.error?.message === 'collection failure' ? title : ''), site);
    const suites = reported.suites.filter((suite) => fileNamed(suite, site) === undefined);
    if (title === undefined || FILE_FAILURE.test(title) || reported.error?.message === 'collection failure') {
      return { file: file ?? previous ?? site.dir, name: undefined };
    }
    if (fileNamed(title, site) !== undefined && file !== undefined) {
      // A plain script is a test in itself. A file that declares tests is named only when none of them reported.
      return { file, name: declared.some((one) => one.file === file) ? undefined : [file] };
    }

    const forms = [[...suites, title], [className.split(/[.$\\]/).at(-1) ?? '', title], [className, title], [title]];
    const found = [...forms.map((form) => byName.get(keyOf(form))), byTitle.get(keyOf([title]))]
      .map((options) => choose(options, file))
      .find(Boolean);
    if (found) {
      taken.add(found);
      return { file: found.file, name: found.test.name };
    }

    const matches = (form: string[]) => (one: Declared) =>
      new RegExp(one.test.pattern ?? '', 's').test(form.join(' > '));
    for (const form of forms) {
      const row = choose(tables.filter(matches(form)), file);
      if (row) return { file: row.file, name: form.flatMap((part) => part.split(' > ')) };
    }
    const whole = choose(byName.get(keyOf(heading === undefined ? suites : [...suites, heading])), file);
    if (whole) return { file: whole.file, name: whole.test.name, partOf: whole.test };
    // Where the report names the class, its suites only repeat it.
    const name = file !== undefined && named === undefined ? [title] : [...suites, title];
    return { file: file ?? fileWithText(title, previous, site) ?? site.dir, name };
  };

  return (reported) => {
    const located = locate(reported);
    previous = located.file;
    return located;
  };
}

/** The file of the tree that a path names: an absolute one, or one from the project or the root. */
export function fileNamed(hint: string | undefined, { tree, root, dir }: Site): string | undefined {
  if (!hint) return undefined;
  const name = hint.replace(/^file:\/\/|::.*$/g, '');
  return [dir, '.']
    .map((from) => path.relative(root, path.resolve(root, from, name)).replaceAll(path.sep, '/'))
    .find((file) => tree.has(file));
}

/** The file of a class or module, such as `com.acme.CartTest$Refunds`, `tests.test_cart.TestRefunds` or `Shop\CartTest`. */
function fileOfClass(className: string | undefined, { files }: Site): string | undefined {
  const parts = (className ?? '').replace(/\$.*/, '').split(/[.\\]|::/);
  const prefixes = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('/'));
  // Node calls every class `test`.
  for (const ending of [...prefixes, parts.at(-1) ?? ''].filter((text) => !/^(tests?)?$/.test(text))) {
    const found = files.filter((file) => `/${file.path.replace(/\.\w+$/, '')}`.endsWith(`/${ending}`));
    if (found.length === 1) return found[0]?.path;
  }
  return undefined;
}

function fileWithText(title: string, previous: string | undefined, { files }: Site): string | undefined {
  const holding = files.length === 1 ? files : files.filter(({ text }) => title !== '' && text.includes(title));
  return (holding.find((file) => file.path === previous) ?? holding[0])?.path;
}

/** A name, whatever a reporter joins its parts with. */
function keyOf(name: TestName): string {
  return name
    .join(' ')
    .replace(/\(\)$/, '')
    .split(/\s+[>›]\s+|::|\s+/)
    .filter(Boolean)
    .join(' ');
}
