/** A test or subtest, as `go test -json` told of it. */
export interface Reported {
  /** As Go names it, with slashes. */
  readonly id: string;
  readonly name: readonly string[];
  readonly children: Reported[];
  /** Undefined where the run ended before it did. */
  action: 'pass' | 'fail' | 'skip' | undefined;
  /** It waits for its turn among parallel tests. */
  paused: boolean;
  output: string;
}

export interface Transcript {
  /** The tests of the top level, in the order in which they started. */
  readonly tests: readonly Reported[];
  /** What belongs to no test: the compiler's errors, and what the package printed. */
  readonly output: string;
}

interface Event {
  Action?: string;
  Test?: string;
  Output?: string;
}

const FRAME =
  /^\s*(?:=== (?:RUN|PAUSE|CONT|NAME)|--- (?:PASS|FAIL|SKIP):|(?:PASS|FAIL|ok)(?:\s|$)|coverage: |exit status \d)/;

/** Reads the output of `go test -json` for one package. Before Go 1.24 the compiler's errors are plain lines in it. */
export function readTranscript(text: string): Transcript {
  const tests: Reported[] = [];
  const byId = new Map<string, Reported>();
  let output = '';
  for (const line of text.split('\n')) {
    const { Action: action, Test: id, Output: said = '' } = eventIn(line);
    if (action === 'run' && id !== undefined) {
      // A title may hold a slash, so the parent is the longest name that is known and still open.
      const parent = prefixesOf(id)
        .map((prefix) => byId.get(prefix))
        .find((one) => one && !one.action);
      const name = parent ? [...parent.name, id.slice(parent.id.length + 1)] : [id];
      const test = { id, name, children: [], action: undefined, paused: false, output: '' };
      (parent?.children ?? tests).push(test);
      byId.set(id, test);
    }
    const test = id === undefined ? undefined : byId.get(id);
    if (test && (action === 'pass' || action === 'fail' || action === 'skip')) test.action = action;
    if (test && (action === 'pause' || action === 'cont')) test.paused = action === 'pause';
    if (FRAME.test(said)) continue;
    if (test) test.output += said;
    else output += said;
  }
  return { tests, output };
}

function eventIn(line: string): Event {
  try {
    if (line.startsWith('{')) return JSON.parse(line) as Event;
  } catch {
    // It only looks like an event.
  }
  return { Output: line && `${line}\n` };
}

function prefixesOf(id: string): string[] {
  return Array.from(id.matchAll(/\//g), ({ index }) => id.slice(0, index)).toReversed();
}
