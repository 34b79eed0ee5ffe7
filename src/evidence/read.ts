import type { Claim } from '../model/report.ts';
import { type Block, blocksOf } from './blocks.ts';
import { unreadable } from './limits.ts';

/** What a pull request's text offers as evidence. */
export interface Evidence {
  readonly entries: Entry[];
  /** The code blocks that `tdd evidence` did not write. */
  readonly outputs: Output[];
}

/** A commit that the text names: a row of the table, or a `RED commit:` line. */
export interface Entry {
  phase: Claim | undefined;
  sha: string;
  subject: string;
  /** As in "1 failed (AssertionError)". */
  result: string;
  /** Where `tdd evidence` wrote it: its seal, all that the seal covers, and whether that includes an output. */
  sealed?: { seal: string; text: string; hasOutput: boolean };
}

export interface Output {
  readonly text: string;
  readonly label: Label;
}

/** What the words before an output say that it is. */
export interface Label {
  readonly phase?: Claim | undefined;
  readonly sha?: string | undefined;
  readonly words: string;
}

const PHASES: [Claim, RegExp][] = [
  ['red', /\bred\b|🔴/iu],
  ['green', /\bgreen\b|🟢/iu],
  ['refactor', /\brefactor(ed|ing)?\b|♻/iu],
];
/** Hexadecimal, or else a word with a digit that stands where a commit belongs. */
const SHA = String.raw`\b(?:[0-9a-f]{7,64}|(?=[a-z]*\d)[0-9a-z]{7,40})\b`;
const HEX = /\b(?=[a-f]*\d)[0-9a-f]{7,64}\b/i;
const ENTRY = new RegExp(
  String.raw`^[^\p{L}]*(red|green|refactor)\b(?:\W+(?:phase|commit|sha))*\W+(?:https?:\S+/)?(${SHA})[\s):,—–-]*(.*)`,
  'iu',
);
const RESULT = /(?:^\W*(?:output|result)|\btest\s+(?:output|results?))\s*:(.*)/i;
const CAPTION = /^[^\p{L}]*((the|at|on|for|in|of|test|runner|output|phase|step)[^\p{L}]+)*(red|green|refactor|🔴|🟢)/iu;
const CAPTION_IN_CODE =
  /^(RED|GREEN|REFACTOR)\b.{0,60}$|^([#[]+|[=/-]{2,}) *(RED|GREEN|REFACTOR|([Rr]ed|[Gg]reen)\W*$)/;
const TABLE_IN_CODE = /^[| ]{0,3}[*_]*phase[^\w\n|]*\|.*\bcommit/im;
/** A row and up to two outputs for each commit of the longest range, and some to spare. */
const MOST_PIECES = 4000;
const NO_LABEL: Label = { words: '' };

/** Reads the block that `tdd evidence` writes, and the table and the lines that people type. */
export function readEvidence(markdown: string): Evidence {
  const reader = new Reader();
  for (const block of blocksOf(markdown)) reader.read(block);
  reader.requireFew();
  return { entries: reader.entries, outputs: reader.outputs };
}

class Reader {
  readonly entries: Entry[] = [];
  readonly outputs: Output[] = [];
  private label = NO_LABEL;
  /**
   * The entries since the last output. If there is one, the next output is its own. If there are several, each later
   * output may belong to any of them.
   */
  private recent: Entry[] = [];
  private awaitsOutput: Entry['sealed'];

  read(block: Block): void {
    const sealed = this.awaitsOutput;
    this.awaitsOutput = undefined;
    if (block.kind === 'row') this.readRow(block);
    else if (block.kind === 'line' && block.seal) this.readSealed(block.text, block.seal);
    else if (block.kind === 'line') this.readProse(block.text);
    else if (sealed) Object.assign(sealed, { text: `${sealed.text}\n${block.text}`, hasOutput: true });
    else if (TABLE_IN_CODE.test(block.text)) blocksOf(block.text).forEach((inner) => this.read(inner));
    else this.readCode(block.text);
  }

  requireFew(): void {
    if (this.entries.length + this.outputs.length > MOST_PIECES) {
      throw unreadable(`holds more than ${MOST_PIECES} commits and outputs`);
    }
  }

  private readRow({ head, cells, seal }: Block & { kind: 'row' }): void {
    const column = (name: RegExp): string | undefined => cells[head.findIndex((title) => name.test(title))]?.trim();
    const [phase, commits] = [column(/phase|step|stage/i), column(/\bsha\b|hash|^\W*commits?\W*(id)?$/i)];
    const row = {
      phase: phaseIn(phase ?? ''),
      subject: column(/message|subject/i) ?? '',
      result: column(/result|output|outcome|status|^\W*tests\W*$/i) ?? '',
    };
    const shas = commits?.replaceAll(/https?:\S+\//g, '').match(new RegExp(SHA, 'gi')) ?? [];
    const sealed = seal && { seal, text: cells.join(' '), hasOutput: false };
    if (sealed) this.entries.push({ ...row, sha: shas[0] ?? commits ?? '', sealed });
    // A result beside several commits is about no one of them.
    else if (shas.length > 1 && phase)
      this.entries.push(...shas.map((sha) => ({ ...row, sha, subject: '', result: '' })));
    else if (shas[0] && phase) this.entries.push({ ...row, sha: shas[0] });
    [this.label, this.recent] = [NO_LABEL, []];
  }

  private readSealed(text: string, seal: string): void {
    const [phase = '', sha = ''] = text.trim().split(/\s+/);
    this.awaitsOutput = { seal, text, hasOutput: false };
    this.entries.push({ phase: phaseIn(phase), sha, subject: '', result: '', sealed: this.awaitsOutput });
    [this.label, this.recent] = [NO_LABEL, []];
  }

  private readProse(line: string): void {
    if (this.readEntry(line) || line.trim() === '') return;
    const named = PHASES.filter(([, word]) => word.test(line)).length;
    // A sentence that mentions a phase in passing, as in "before the green", is no caption.
    const isCaption = named === 1 && CAPTION.test(line);
    if (isCaption) this.label = { phase: phaseIn(line), sha: line.match(HEX)?.[0], words: line };
    else this.label = { ...(named === 0 && this.label), words: line };
  }

  /** A code block may hold entries, and outputs under captions of their own. */
  private readCode(text: string): void {
    let lines: string[] = [];
    const flush = (): void => {
      if (lines.some((line) => line.trim() !== '' && !line.startsWith('$ '))) {
        this.outputs.push({ text: lines.join('\n'), label: this.label });
        [this.label, this.recent] = [NO_LABEL, []];
      }
      lines = [];
    };
    for (const line of text.split(/\r\n?|\n/)) {
      const isCaption = CAPTION_IN_CODE.test(line);
      if (isCaption || ENTRY.test(line)) flush();
      if (isCaption) this.readProse(line);
      else if (lines.length > 0 || !this.readEntry(line)) lines.push(line);
    }
    flush();
  }

  /** Whether the line is an entry, or the result of the last. */
  private readEntry(line: string): boolean {
    const [, phase, sha, rest = ''] = ENTRY.exec(line) ?? [];
    if (phase && sha && (HEX.test(sha) || /^[^:]*\bcommit\b/i.test(line))) {
      const [subject = '', result = ''] = rest.split(RESULT);
      const entry = { phase: phaseIn(phase), sha, subject: subject.trim(), result: result.trim() };
      this.entries.push(entry);
      this.recent.push(entry);
      this.requireFew();
      const isHeading = this.recent.length === 1 || this.entries.filter((other) => other.sha === sha).length > 1;
      this.label = isHeading ? { phase: entry.phase, sha, words: line } : NO_LABEL;
      return true;
    }
    const [last, result] = [this.recent.at(-1), RESULT.exec(line)?.[1]];
    // Cargo's own summary starts with the same words.
    if (!last || last.result !== '' || result === undefined || /^ (ok|FAILED)\. /.test(result)) return false;
    last.result = result.trim();
    return true;
  }
}

function phaseIn(text: string): Claim | undefined {
  const named = PHASES.filter(([, word]) => word.test(text));
  return named.length === 1 ? named[0]?.[0] : undefined;
}
