import path from 'node:path';
import type { Difference } from '../model/report.ts';
import type { Spelling } from './adapter.ts';
import type { Agreement } from './agreement.ts';
import { type Answer, type Call, keyText, type Question, type Value } from './values.ts';

const LONGEST = 300;
/** So much is shown before the place where two long values part. */
const LEAD = 60;

/** A call that two versions answered differently. */
export interface Disagreement {
  readonly call: Call;
  readonly before: Answer;
  readonly after: Answer;
  readonly in: Extract<Agreement, { kind: 'differs' }>['in'];
}

export function describe(found: Disagreement, spelling: Spelling): Pick<Difference, 'call' | 'before' | 'after'> {
  const spell = (value: Value | undefined): string => (value ? sourceOf(value, spelling) : 'nothing');
  const show = (value: Value | undefined): string => shorten(spell(value));
  const differing = whereTheyPart([found.before, found.after].map((answer) => spell(valueIn(answer, found.in))));
  const tell = (answer: Answer, tense: 0 | 1): string => {
    const verb = (...forms: [past: string, present: string]): string => forms[tense];
    if (answer.kind === 'none') return `${verb('gave', 'gives')} different answers to the same call`;
    if (found.in === 'receiver') return `${verb('left', 'leaves')} its object as ${differing[tense]}`;
    if (typeof found.in === 'object') {
      const { asked: name } = found.in;
      const calls = (answer.asked ?? []).filter((question) => question.name === name);
      const write = ({ args, keywords }: Question): string =>
        spelling.step(name, { how: 'call', args, ...(keywords && { keywords }) }, args.map(show));
      return `${verb('called', 'calls')} ${shorten(calls.map(write).join(', '))}`;
    }
    if (answer.kind === 'threw') {
      const error = shorten([answer.type, answer.message].filter(Boolean).join(': '));
      const fields = (answer.fields ?? []).map(([name, value]) => `${keyText(name)} ${show(value)}`);
      return `${verb('threw', 'throws')} ${error}${found.in === 'fields' ? ` (${shorten(fields.join(', '))})` : ''}`;
    }
    if (found.in === 'outcome' || found.in === 'fields') return `${verb('gave', 'gives')} ${differing[tense]}`;
    if (found.in === 'sent') {
      return `${verb('passed', 'passes')} its callbacks ${answer.sent?.map(show).join(', ') || 'nothing'}`;
    }
    return `${verb('left', 'leaves')} argument ${found.in + 1} as ${differing[tense]}`;
  };
  return { call: sourceOf(found.call, spelling), before: tell(found.before, 0), after: tell(found.after, 1) };
}

function valueIn(answer: Answer, part: Disagreement['in']): Value | undefined {
  if (part === 'receiver' && answer.kind !== 'none') return answer.receiver;
  if (answer.kind !== 'gave') return undefined;
  return typeof part === 'number' ? answer.args[part] : answer.value;
}

/** Two texts, each cut so that it keeps the first place where they differ. */
function whereTheyPart([one = '', other = '']: readonly string[]): string[] {
  let shared = 0;
  while (shared < one.length && one[shared] === other[shared]) shared++;
  const isInView = shared < LONGEST - LEAD || one === other;
  return [one, other].map((text) => (isInView ? shorten(text) : `…${shorten(text.slice(shared - LEAD))}`));
}

/** An expression, after the statements that prepare its objects: `const cart = new Cart(); cart.add(3); cart.total()`. */
export function sourceOf(whole: Value, spelling: Spelling): string {
  const statements: string[] = [];
  const variables = new Set<string>();
  const declare = (owner: string, expression: string): string => {
    const word = /^[A-Z]/.test(owner) ? owner.toLowerCase() : 'subject';
    const name = variables.has(word) ? `${word}${variables.size + 1}` : word;
    variables.add(name);
    statements.push(spelling.assign(name, expression));
    return name;
  };
  const write = (value: Value): string => {
    if (value.kind !== 'call') return spelling.value(value, write);
    let subject = nameOf(value);
    for (const step of value.steps) {
      if (step.isHistory && !variables.has(subject)) subject = declare(value.name, subject);
      const text = spelling.step(subject, step, step.args.map(write));
      if (step.isHistory) statements.push(text);
      else subject = text;
    }
    return subject;
  };
  const expression = write(whole);
  return [...statements, expression].join('; ');
}

/** A default export goes by the name of its file. */
function nameOf({ file, name }: Call): string {
  return name === 'default' ? path.posix.parse(file).name.replaceAll(/\W/g, '_') : name;
}

function shorten(text: string): string {
  return text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
}
