import * as z from 'zod/mini';
import { answerSchema, objectsIn, readAnswer } from '../../agents/answer.ts';
import { bullets } from '../../system/text.ts';
import { attempt, withRetries } from '../turns/attempt.ts';
import { Escalation, Rejection } from '../rejection.ts';
import type { Run } from '../run.ts';

const COMPONENTS = [
  /\b(api|endpoints?|routes?|server|backend)\b/i,
  /\b(database|schema|migrations?|storage|persist\w*)\b/i,
  /\b(ui|pages?|screens?|forms?|frontend|dashboard)\b/i,
  /\b(queues?|workers?|jobs?|scheduler)\b/i,
  /\b(auth\w*n|login|permissions?)\b/i,
  /\b(e-?mails?|notifications?|webhooks?)\b/i,
  /\b(cli|command line)\b/i,
  /\bcach(e|ing)\b/i,
];

const question = z.pipe(
  z.transform((given: unknown) => (typeof given === 'string' ? { question: given } : given)),
  z.object({ question: z.string(), assumption: z._default(z.string(), '') }),
);
const designSchema = z.object({ summary: z.string(), questions: z._default(z.array(question), []) });

type Design = z.output<typeof designSchema>;

/** A specification is large if it names three kinds of component, lists three items, or is about a page long. */
export function hasSeveralComponents(spec: string): boolean {
  const items = spec.match(/^\s*([-*+]|\d+[.)])\s/gm) ?? [];
  return COMPONENTS.filter((one) => one.test(spec)).length >= 3 || items.length >= 3 || spec.length > 2000;
}

/** The design gate. With nobody to answer its questions, their assumptions stand. */
export async function design(run: Run): Promise<void> {
  const { state, session } = run;
  try {
    let { summary, questions } = await draft(run);
    const asked = questions.map((one) => one.question);
    if (session.person && questions.length > 0) {
      const answers: string[] = [];
      for (const one of questions)
        answers.push(`${one.question} ${await session.person.answer(one.question, one.assumption)}`);
      ({ summary, questions } = await draft(run, bullets(answers)));
    }
    const open = questions.map((one) => `${one.question} Assumed: ${one.assumption || 'nothing'}`);
    state.design = [summary, bullets(open)].join('\n\n').trim();
    run.emit('design_written', undefined, { summary: state.design, questions: asked });
  } catch (error) {
    if (!(error instanceof Escalation)) throw error;
    // The run can go on without a design: the planner stops it if the specification cannot be planned.
    run.skip('design', error.message);
  }
}

function draft(run: Run, answers?: string): Promise<Design> {
  const sections = { Specification: run.state.spec, Answers: answers };
  const task = { role: 'designer', sections, schema: answerSchema(designSchema) } as const;
  return withRetries(run, undefined, 'designer', async (tries) => {
    const { text } = await attempt(run, undefined, task, tries);
    const read = readAnswer(text, 'summary', designSchema);
    if ('value' in read) return read.value;
    if (text !== '' && objectsIn(text).length === 0) return { summary: text, questions: [] };
    throw new Rejection('invalid-answer', read.problem);
  });
}
