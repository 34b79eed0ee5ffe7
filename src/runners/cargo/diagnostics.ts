import path from 'node:path';
import { unique } from '../../system/collections.ts';
import { clip } from '../../system/text.ts';
import type { Failure } from '../result-types.ts';
import type { Cargo } from './cargo.ts';

/** An error as `--message-format=json` gives it. */
export interface Diagnostic {
  level: string;
  message: string;
  code: { code: string } | null;
  rendered: string | null;
  spans: Place[];
}

interface Place {
  file_name: string;
  line_start: number;
  is_primary: boolean;
  expansion: { span: Place } | null;
}

/** An unknown or private name, import, module, field, variant or method; a parameter or a trait that is not there yet. */
const MISSING = /^E0(026|046|061|277|369|40[57]|412|42[235]|43[23]|531|559|560|574|583|599|60[39]|61[056]|624)$/;
const SYNTAX =
  /^(expected|unexpected|mismatched closing|this file contains an unclosed|unterminated|unknown (start|prefix|character)|missing `|no rules expected)/;
const CRASH =
  /error: internal compiler error|the compiler unexpectedly panicked|rustc interrupted by SIG|thread 'rustc'.* (panicked|has overflowed)|rustc-LLVM ERROR|rustc .*\(signal: \d+|\(signal: 9,|ld terminated with signal|linking with `.*` failed: signal|linker `.*` not found/;
const DETAIL_LIMIT = 4000;

export function compileFailure(errors: readonly Diagnostic[], { project, workspace }: Cargo): Failure {
  const kinds = errors.map(({ code, message }) => kindOfError(code?.code, message));
  const chosen = Math.max(0, kinds.includes('syntax') ? kinds.indexOf('syntax') : kinds.indexOf('missing'));
  const { code, message, spans } = errors[chosen] as Diagnostic;
  let place = spans.find((span) => span.is_primary);
  while (place?.expansion) place = place.expansion.span;
  const file = place && path.relative(workspace.root, path.resolve(workspace.root, project.dir, place.file_name));
  const rendered = unique(errors.map((error) => error.rendered ?? '')).join('');
  return {
    kind: kinds[chosen] ?? 'exception',
    message: `error${code ? `[${code.code}]` : ''}: ${message}`,
    detail: clip(rendered.replaceAll(`${workspace.root}/`, '').trim(), DETAIL_LIMIT),
    ...(file !== undefined && workspace.tree.has(file) && { file, line: place?.line_start }),
  };
}

export function kindOfError(code: string | undefined, message: string): Failure['kind'] {
  if (MISSING.test(code ?? '') || message.startsWith('cannot find')) return 'missing';
  return SYNTAX.test(message) && (code === undefined || message.startsWith('unterminated')) ? 'syntax' : 'exception';
}

/** Whether rustc, rustdoc or the linker failed for a reason that is not in the code. */
export function showsCrash(output: string): boolean {
  return CRASH.test(output);
}
