import type { TestCase } from '../../syntax/types.ts';
import type { TestName } from '../result-types.ts';
import { DeclaredTests } from './declared.ts';
import { fileMentioned, fileNamed, fileOfClass, fileWithText, type Site } from './site.ts';
import type { ReportedCase } from './types.ts';

export interface Located {
  /** The project's folder, where no file can be found. */
  readonly file: string;
  /** Undefined where the case stands for the file itself. */
  readonly name: TestName | undefined;
  /** Where the report lists each assertion as a case: the test in the source that this one belongs to. */
  readonly partOf?: TestCase;
}

/** The titles that Bun, Jest, JUnit and AVA give to a failure outside any test. */
const FILE_FAILURE =
  /^(\(unhandled error\)$|Test suite failed to run$|initializationError$|\w*Error( \[\w+\])?: |Uncaught exception in |\S+ exited with a non-zero exit code)/;

/**
 * Gives a function that finds each case, in the order of the report, in the source. A test must get the same place
 * whether it passed or failed, so a stack never decides.
 */
export function locator(site: Site): (reported: ReportedCase) => Located {
  const declared = new DeclaredTests(site.files);
  return (reported) => {
    const located = locate(withoutPrefix(reported, site), declared, site);
    declared.current = located.file;
    return located;
  };
}

function locate(reported: ReportedCase, declared: DeclaredTests, site: Site): Located {
  const { title, className = '', heading, error } = reported;
  const named = [reported.file, className, ...reported.suites, title]
    .map((hint) => fileNamed(hint, site))
    .find(Boolean);
  const isCollection = error?.message === 'collection failure';
  const file = named ?? fileOfClass(className || (isCollection ? title : ''), site);
  const ofFile = (): Located => ({
    file: file ?? fileMentioned(`${title}\n${error?.text}`, site) ?? declared.current ?? site.dir,
    name: undefined,
  });
  if (title === undefined || isCollection) return ofFile();
  if (file !== undefined && fileNamed(title, site) !== undefined) {
    // A plain script is a test in itself. A file that declares tests is named only when none of them reported.
    return site.files.some(({ path, tests }) => path === file && tests.length > 0) ? ofFile() : { file, name: [file] };
  }

  const suites = reported.suites.filter((suite) => fileNamed(suite, site) === undefined);
  const forms = [[...suites, title], [className.split(/[.$\\]/).at(-1) ?? '', title], [className, title], [title]];
  const found = declared.take(forms, title, file);
  if (found) return { file: found.file, name: found.test.name };
  if (error && FILE_FAILURE.test(title)) return ofFile();
  const row = forms.map((form) => declared.row(form.filter(Boolean), file)).find(Boolean);
  if (row) return { file: row.file, name: row.name };
  const whole = declared.named(heading === undefined ? suites : [...suites, heading], file);
  if (whole) return { file: whole.file, name: whole.test.name, partOf: whole.test };

  // Where the report names the class, its suites only repeat it.
  const name = file !== undefined && named === undefined ? [title] : [...suites, title];
  return { file: file ?? fileWithText(title, declared.current, site) ?? site.dir, name };
}

/** Once there are two files, AVA puts the path of each before its titles, as in `unit › cart › adds`. */
function withoutPrefix(reported: ReportedCase, site: Site): ReportedCase {
  const parts = reported.title?.split(' › ') ?? [];
  const file = reported.className === undefined ? fileOfClass(parts.slice(0, -1).join('/'), site) : undefined;
  return file === undefined ? reported : { ...reported, file: `${site.root}/${file}`, title: parts.at(-1) };
}
