import type { Tree } from '../git/tree.ts';
import type { Project } from '../runners/types.ts';
import type { SyntaxNode } from '../syntax/kit/node.ts';
import type { Span } from '../syntax/types.ts';
import type { Use } from './uses.ts';
import type { Call, Job, CallStep, Value } from './values.ts';

/**
 * What the comparison needs of a language. `compare/<name>/adapter.ts` exports one as `adapter`.
 * The code that it adds writes lines of JSON to files in `$TMPDIR/<session>/`: `Recorded` calls, or `Reply`s.
 */
export interface Adapter {
  /** As `Language.name`. */
  readonly language: string;
  /** Other files, tests among them, can use a name that is not exported. */
  readonly sharesPrivateNames: boolean;
  /** The language does not erase its types. */
  readonly typesAreBehaviour?: boolean;
  read(root: SyntaxNode): Structure;
  /** The files that a file imports, where those may hold only types. */
  importedFiles?(source: { file: string; syntax: SyntaxNode }, tree: Tree): string[];
  /** All that these test files import, at any remove. It stands in for a trace, under a runner that gives none. */
  loadedBy?(testFiles: readonly string[], tree: Tree): Promise<string[]>;
  /** The edits that make the source write down the calls that it gets. */
  record(probe: Probe): Promise<Edit[]>;
  /** The edits that make one test file answer a job, in place of its tests. */
  answer(probe: Probe, job: Job, host: HostFile): Promise<Edit[]>;
  readonly spelling: Spelling;
}

export type Edit = [path: string, text: string | undefined];

/** One version, as it is about to run. */
export interface Probe {
  readonly tree: Tree;
  readonly project: Project;
  readonly session: string;
  readonly files: readonly Instrumented[];
  /** All the source files that the tests load in the later version. */
  readonly loaded: readonly string[];
}

/** A test file of the later version that loads the changed code. */
export interface HostFile {
  readonly file: string;
  readonly text: string;
  /** The other files whose tests the runner runs with it. */
  readonly neighbours: readonly string[];
}

export interface Structure {
  /** What a call can start from. */
  readonly roots: readonly Root[];
  /** Each function, and the statements and branches in it. An outer one comes before those that it holds. */
  readonly regions: readonly Region[];
  readonly signatures: readonly Signature[];
  /** See `Literals.choices`. */
  readonly choices: readonly (readonly string[])[];
  /** The types, by name or as they are written, that allow only a few strings or numbers. */
  readonly closedTypes: readonly string[];
  readonly namedTypes?: readonly NamedType[];
  /** Members that are declared private, although their names do not show it. */
  readonly privateNames: readonly string[];
  /** Those of exported enums, where the text alone settles the value. */
  readonly enumMembers?: readonly EnumMember[];
}

/** An alias, which has a `meaning`, or a type with fields. One that is written in place has its text for a name. */
export interface NamedType {
  readonly name: string;
  readonly meaning?: string;
  /** The type of each. */
  readonly fields: ReadonlyMap<string, string>;
}

export interface EnumMember {
  /** `Tier.Gold`. */
  readonly name: string;
  readonly value: number | string;
  readonly line: number;
}

export interface Root {
  readonly name: string;
  /** All of its statement. */
  readonly span: Span;
  readonly node: SyntaxNode;
  /** Its statement sets the module's exports in a way that only a run shows, as the wrapper of a UMD module does. */
  readonly isWholeModule?: boolean;
}

export interface Region {
  readonly span: Span;
  /** The code that notes an entry into the region. */
  mark(number: number): Wrap;
}

/** Text to put around a span. */
export interface Wrap {
  readonly span: Span;
  readonly open: string;
  readonly close?: string;
}

export interface Signature {
  /** Its own name, without that of its class. A constructor's is `constructor`. */
  readonly name: string;
  readonly span: Span;
  /** How its result is taken, such as `async`. */
  readonly manner: string;
  readonly parameters: readonly Parameter[];
  /** What it does with each name. Absent in a language where the types alone say what a parameter may be. */
  readonly readUses?: () => Use[];
}

export interface Parameter {
  readonly form: 'plain' | 'pattern' | 'rest';
  /** For a pattern, its text. */
  readonly name: string;
  readonly type: string;
  readonly isOptional: boolean;
}

/** One version of a file, to be added to. */
export interface Instrumented {
  readonly file: string;
  readonly text: string;
  readonly syntax: SyntaxNode;
  /** Those that other files can use. A call to one that is not `wanted` is written only if it enters a marked region. */
  readonly roots: readonly (Root & { readonly isWanted: boolean })[];
  /** One for each region whose entry is to be noted. */
  readonly marks: readonly Wrap[];
}

/** How the language writes values. `write` spells a part. */
export interface Spelling {
  value(value: Exclude<Value, Call>, write: (part: Value) => string): string;
  step(subject: string, step: CallStep, args: readonly string[]): string;
  assign(name: string, value: string): string;
}
