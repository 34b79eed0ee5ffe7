import type { PlannedStep } from '../config/plan.ts';
import { collapseSpace } from '../system/names.ts';

// The words of the commits that a run makes, and of its report's title.

const WIDTH = 72;
const FIX_PREFIX = /^fix: /i;

export interface Message {
  readonly subject: string;
  readonly body?: string | undefined;
}

export function fullMessage({ subject, body }: Message): string {
  return body ? `${subject}\n\n${body}` : subject;
}

/** `test(refunds): ignore refunds (failing)`. The last word makes it a claim of red. */
export function redMessage({ id, title }: PlannedStep, summary = title): Message {
  const subject = subjectOf('test', id, summary.replace(FIX_PREFIX, ''), ' (failing)');
  return { subject, body: 'These tests fail here, and the next commit makes them pass.' };
}

/** The body is the start of the contract, which says what the change is for. */
export function greenMessage({ id, title, context }: PlannedStep, summary = title): Message {
  const type = FIX_PREFIX.test(title) ? 'fix' : 'feat';
  const [opening = ''] = context.trim().split(/\n\s*\n/, 1);
  return { subject: subjectOf(type, id, summary.replace(FIX_PREFIX, '')), body: wrap(shorten(opening, 600)) };
}

export function messageOf(type: string, scope: string | undefined, summary: string, body = ''): Message {
  return { subject: subjectOf(type, scope, summary), body: wrap(body) };
}

/** A commit of tests that pass at once. */
export function passingTestsMessage({ id }: PlannedStep, summary: string, body: string): Message {
  // After `test:`, these words would claim that the tests fail.
  const claimsRed = /\b(red|failing)\b/i.test(summary);
  return messageOf('test', id, claimsRed ? 'add cases that already pass' : summary, body);
}

/** The first sentence of a text, as a heading. */
export function titleOf(text: string): string {
  const [line = ''] = text.trim().split('\n', 1);
  const [sentence = ''] = collapseSpace(line)
    .replace(/^#+ /, '')
    .split(/(?<=\p{L}{3}|[)`])\.(?: |$)/u, 1);
  return shorten(sentence, WIDTH).replace(/^\p{Ll}(?=\p{Ll}*(\s|$))/u, (letter) => letter.toUpperCase());
}

/** "Ignore refunds and charge for shipping", or the first title and how many follow. */
export function titleOfPlan(steps: readonly PlannedStep[]): string {
  const titles = steps.map(({ title }, index) => (index === 0 ? title : inSentence(title)));
  const all = new Intl.ListFormat('en-GB').format(titles);
  return titleOf(all.length <= WIDTH || steps.length === 1 ? all : `${titles[0]}, and ${steps.length - 1} more`);
}

function subjectOf(type: string, scope: string | undefined, summary: string, suffix = ''): string {
  const prefix = scope === undefined ? `${type}: ` : `${type}(${scope}): `;
  // An agent may have written a whole subject.
  const words = collapseSpace(summary).replace(/^(feat|fix|test|refactor|docs|chore)(\(.*?\))?!?: /, '');
  const room = Math.max(50, WIDTH - prefix.length - suffix.length);
  return prefix + shorten(inSentence(words).replace(/\.$/, ''), room) + suffix;
}

/** "Ignore refunds" loses its capital, and "HTTP errors" keeps it. */
function inSentence(title: string): string {
  return title.replace(/^\p{Lu}(?=\p{Ll}*(\s|$))/u, (letter) => letter.toLowerCase());
}

/** Cuts after a whole word where there is one. */
function shorten(text: string, limit: number): string {
  const letters = [...text];
  if (letters.length <= limit) return text;
  const start = letters.slice(0, limit).join('');
  return `${start.replace(/[\s,;:]+\S*$/, '')}…`;
}

/** Each line is wrapped by itself. A model's words must not become one of tdd's trailers, so those lose their colon. */
function wrap(text: string): string {
  const safe = text.replaceAll(/\b(Tdd-[\w-]+)\s*:/gi, '$1');
  const fitting = new RegExp(String.raw`(\S.{0,${WIDTH - 1}}|\S+)(?: |$)`, 'gu');
  const lines = safe.split('\n').flatMap((line) => collapseSpace(line).match(fitting) ?? []);
  return lines.map((line) => line.trim()).join('\n');
}
