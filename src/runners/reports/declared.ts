import type { TestCase } from '../../syntax/types.ts';
import { groupBy, remember } from '../../system/collections.ts';
import type { TestName } from '../result-types.ts';
import type { TestFile } from './test-files.ts';
import type { Heading } from './types.ts';

export interface Declared {
  readonly file: string;
  readonly test: TestCase;
  /** The test's name, or that of one of its rows. */
  readonly name: TestName;
}

/** Finds reported names among the tests in the source. Two files may use one title, so each test is given out once. */
export class DeclaredTests {
  /** The file of the last case. Runners report file by file, so it comes first. */
  current: string | undefined;
  private readonly byName: Map<string, Declared[]>;
  private readonly byTitle: Map<string, Declared[]>;
  private readonly tables: (Declared & { pattern: RegExp })[];
  private readonly taken = new Set<Declared>();
  private readonly byHeading = new Map<Heading, Declared | undefined>();

  constructor(files: readonly TestFile[]) {
    const all = files.flatMap(({ path: file, tests }) => tests.map((test) => ({ file, test, name: test.name })));
    this.byName = groupBy(all, ({ test }) => keyOf(test.name));
    this.byTitle = groupBy(all, ({ test }) => keyOf(test.name.slice(-1)));
    this.tables = all.flatMap((one) =>
      one.test.pattern === undefined ? [] : { ...one, pattern: new RegExp(one.test.pattern, 's') },
    );
  }

  /** The test that one of these names fits, or else the title alone. */
  take(names: readonly TestName[], title: string, file: string | undefined): Declared | undefined {
    const options = [...names.map((name) => this.byName.get(keyOf(name))), this.byTitle.get(keyOf([title]))];
    const found = options.map((some) => this.choose(some, file)).find(Boolean);
    if (found) this.taken.add(found);
    return found;
  }

  named(name: TestName, file: string | undefined): Declared | undefined {
    return this.choose(this.byName.get(keyOf(name)), file);
  }

  /** The table or loop that has a row of this name, and the row's name as the source would give it. */
  row(name: TestName, file: string | undefined): Declared | undefined {
    const whole = keyOf(name);
    return this.findRow(file, (suites) => {
      const prefix = keyOf(suites);
      return whole.startsWith(`${prefix} `) ? [...suites, whole.slice(prefix.length + 1)] : name;
    });
  }

  /** The test or row that a heading names. tape prints only a subtest's own title, without those around it. */
  headed(heading: Heading, suites: TestName, file: string | undefined): Declared | undefined {
    const { title } = heading;
    const find = (): Declared | undefined =>
      this.take([[...suites, title]], title, file) ?? this.findRow(file, (around) => [...around, title]);
    return remember(this.byHeading, heading, find);
  }

  /** `nameUnder` gives the name that the row would have under a table's suites. */
  private findRow(file: string | undefined, nameUnder: (suites: TestName) => TestName): Declared | undefined {
    const rows = this.tables.flatMap((table) => {
      const name = nameUnder(table.name.slice(0, -1));
      return table.pattern.test(name.join(' > ')) ? { ...table, name } : [];
    });
    return this.choose(rows, file);
  }

  private choose(options: readonly Declared[] | undefined, file: string | undefined): Declared | undefined {
    const fitting = (options ?? []).filter((option) => file === undefined || option.file === file);
    const free = fitting.filter((option) => !this.taken.has(option));
    return free.find((option) => option.file === this.current) ?? free[0] ?? fitting.at(-1);
  }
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
