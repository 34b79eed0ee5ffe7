import type { TestName } from '../result-types.ts';
import { DeclaredTests } from './declared.ts';
import { fileMentioned, fileNamed, fileOfClass, fileWithText, type ReportContext } from './context.ts';
import type { ReportedCase } from './types.ts';

export interface Located {
  /** The project's folder, where no file can be found. */
  readonly file: string;
  /** Undefined where the case stands for the file itself. */
  readonly name: TestName | undefined;
  /** Where the report lists each assertion as a case: what all the assertions of one test share. */
  readonly partOf?: object;
}

/** The titles that Bun, Jest, JUnit and AVA give to a failure outside any test. */
const FILE_FAILURE =
  /^(\(unhandled error\)$|Test suite failed to run$|initializationError$|\w*Error( \[\w+\])?: |Uncaught exception in |\S+ exited with a non-zero exit code)/;

/**
 * Gives a function that finds each case, in the order of the report, in the source. A test must get the same place
 * whether it passed or failed, so a stack never decides.
 */
export function locator(context: ReportContext): (reported: ReportedCase) => Located {
  const declared = new DeclaredTests(context.files);
  return (reported) => {
    const located = locate(withoutPrefix(reported, context), declared, context);
    declared.current = located.file;
    return located;
  };
}

function locate(reported: ReportedCase, declared: DeclaredTests, context: ReportContext): Located {
  const { title, className = '', heading, error } = reported;
  const named = [reported.file, className, ...reported.suites, title]
    .map((hint) => fileNamed(hint, context))
    .find(Boolean);
  const isCollection = error?.message === 'collection failure';
  const file = named ?? fileOfClass(className || (isCollection ? title : ''), context);
  const ofFile = (): Located => ({
    file: file ?? fileMentioned(`${title}\n${error?.text}`, context) ?? declared.current ?? context.dir,
    name: undefined,
  });
  if (title === undefined || isCollection) return ofFile();
  if (file !== undefined && fileNamed(title, context) !== undefined) {
    // A plain script is a test in itself. A file that declares tests is named only when none of them reported.
    return context.files.some(({ path, tests }) => path === file && tests.length > 0)
      ? ofFile()
      : { file, name: [file] };
  }

  const suites = reported.suites.filter((suite) => fileNamed(suite, context) === undefined);
  const forms = [[...suites, title], [className.split(/[.$\\]/).at(-1) ?? '', title], [className, title], [title]];
  const found = declared.take(forms, title, file);
  if (found) return { file: found.file, name: found.name };
  if (error && FILE_FAILURE.test(title)) return ofFile();
  const row = forms.map((form) => declared.row(form.filter(Boolean), file)).find(Boolean);
  if (row) return { file: row.file, name: row.name };
  const whole = heading ? declared.headed(heading, suites, file) : declared.named(suites, file);
  if (whole) return { file: whole.file, name: whole.name, partOf: heading ?? whole.test };

  // Where the report names the class, its suites only repeat it.
  const name = file !== undefined && named === undefined ? [title] : [...suites, title];
  return { file: file ?? fileWithText(title, declared.current, context) ?? context.dir, name };
}

/** Once there are two files, AVA puts the path of each before its titles, as in `unit › cart › adds`. */
function withoutPrefix(reported: ReportedCase, context: ReportContext): ReportedCase {
  const parts = reported.title?.split(' › ') ?? [];
  const file = reported.className === undefined ? fileOfClass(parts.slice(0, -1).join('/'), context) : undefined;
  return file === undefined ? reported : { ...reported, file: `${context.root}/${file}`, title: parts.at(-1) };
}
