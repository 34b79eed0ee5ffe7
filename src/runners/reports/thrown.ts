import path from 'node:path';
import { unescape } from 'node:querystring';
import { inspect, stripVTControlCharacters } from 'node:util';
import { cleanMessage } from '../messages.ts';
import type { Failure } from '../result-types.ts';
import { kindOf } from './thrown-kind.ts';

/** The fields of an error that matter here, which survive JSON. */
export interface ThrownError {
  readonly name: string;
  readonly message: string;
  readonly stack: string;
  readonly code: string;
  /** The runner's diff or code frame. */
  readonly detail: string;
  /** Where a compiler says that the fault is, as `file:line`. */
  readonly place: string;
}

/**
 * Describes an error, thrown or serialised, of a test in the checkout at `root`.
 * A compiler's relative paths start at `dir`, the folder of the project.
 */
export function toFailure(error: unknown, root: string, dir = '.'): Failure {
  const thrown = describeError(error);
  const { name, message, detail } = thrown;
  const named = name === '' || name === 'Error' || message.startsWith(name) ? message : `${name}: ${message}`;
  const kind = kindOf(thrown);
  return {
    kind,
    message: cleanMessage(named, root) || name,
    ...(detail && { detail: cleanMessage(detail, root) }),
    ...placeOf(thrown, kind, root, dir),
  };
}

/** Any thrown value as plain data without colour, fit to send to another process. */
export function describeError(error: unknown): ThrownError {
  const fields = (typeof error === 'object' && error !== null ? error : {}) as Record<string, unknown>;
  const text = (value: unknown): string => (typeof value === 'string' ? stripVTControlCharacters(value) : '');
  const message = [error, fields.message].find((value) => typeof value === 'string');
  const { file = fields.id, line } = (fields.loc ?? {}) as { file?: unknown; line?: unknown };
  return {
    name: text(fields.name),
    message: text(message ?? inspect(error)),
    stack: text(fields.stack),
    code: text(fields.code),
    // From Node 24, an assertion's `diff` names a style.
    detail: text(fields.detail) || text(fields.diff).replace(/^(simple|full)$/, '') || text(fields.frame),
    place: text(fields.place) || (text(file) && `${text(file)}:${Number(line ?? 1)}`),
  };
}

type Place = Pick<Failure, 'file' | 'line'>;

function placeOf({ message, stack, place }: ThrownError, kind: Failure['kind'], root: string, dir: string): Place {
  // The frames of a syntax error show who imported the file, so the compiler's words come first.
  const words = kind === 'syntax' || /\bTS\d{4,5}\b/.test(message) ? message : '';
  const head = stack.split('\n', 1)[0] ?? '';
  const candidates = [
    ...matches(place, /^(.+):(\d+)$/g),
    // Node puts the place of a syntax error above the stack.
    ...matches(head, /^((?:file:|\/).+):(\d+)$/g),
    // Babel, TypeScript and esbuild, then swc and oxc.
    ...matches(words, /(\/.+?\.\w+): .*\((\d+):\d+\)/g),
    ...matches(words, /^\s*(\S.*?\.\w+)[:(](\d+)[:,]\d+\)?(?::| -) error/gim),
    ...matches(words, /[-─]\[ ?(.+?):(\d+):\d+ ?\]/g),
    ...matches(`${stack}\n${message}`, /^\s+at (?:async )?(?:.*? \()?((?:file:|\/).+?):(\d+):\d+\)?(?: \{)?$/gm),
  ];
  for (const [name, line] of candidates) {
    const given = name.startsWith('file://') ? unescape(name.slice('file://'.length)) : name;
    const absolute = path.resolve(root, dir, given);
    const parts = path.relative(root, absolute).split(path.sep);
    if (parts[0] !== '..' && !parts.includes('node_modules'))
      return { file: parts.join('/').replace(/\?.*/, ''), line };
  }
  return {};
}

function matches(text: string, pattern: RegExp): [file: string, line: number][] {
  return [...text.matchAll(pattern)].map(([, file = '', line]) => [file, Number(line)]);
}
