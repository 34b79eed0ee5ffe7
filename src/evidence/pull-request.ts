import { withinBudget } from './limits.ts';
import { type Entry, type Label, readEvidence } from './read.ts';
import { unseal } from './seal.ts';
import { readOutput, type Reading, readResult, type Statement } from './statements.ts';

/** All that a pull request's text says of commits and runs. */
export interface ParsedText {
  readonly entries: readonly ParsedEntry[];
  /** The typed outputs that are a test runner's. */
  readonly outputs: readonly (Reading & { label: Label })[];
}

export interface ParsedEntry extends Entry {
  /** What its result says. */
  readonly statements: readonly Statement[];
  /** Of the commit that it was written for, where it is still as `tdd evidence` wrote it. */
  readonly fingerprint: string | undefined;
}

/** Suites that need a browser and a running app are not the ones that are replayed. */
const OTHER_SUITE = /\b(playwright|cypress|e2e|end-to-end)\b/i;

let latest: { text: string; parsed: ParsedText } | undefined;

/** Throws where the text is past a limit. It is asked before the replay and again after it, and reads once. */
export function readPullRequest(text: string): ParsedText {
  if (latest?.text !== text) latest = { text, parsed: withinBudget(() => read(text)) };
  return latest.parsed;
}

function read(markdown: string): ParsedText {
  const { entries, outputs } = readEvidence(markdown);
  return {
    entries: entries.map((entry) => ({
      ...entry,
      statements: readResult(entry.result),
      fingerprint: entry.sealed && unseal(entry.sealed.seal, entry.sealed.text),
    })),
    outputs: outputs.flatMap(({ text, label }) => {
      const reading = readOutput(text);
      const command = text.match(/^[$>] .*/m)?.[0] ?? '';
      const isOtherSuite = !label.phase && OTHER_SUITE.test(`${label.words} ${command}`);
      const isRun = reading.red || reading.green || reading.summaries.length > 0;
      if (isRun) return isOtherSuite ? [] : [{ ...reading, label }];
      // Under a red's caption, a failure message alone is that red's output.
      return label.phase === 'red' && reading.statements.length > 0 ? [{ ...reading, red: true, label }] : [];
    }),
  };
}
