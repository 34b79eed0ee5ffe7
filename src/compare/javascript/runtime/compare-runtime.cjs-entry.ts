import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Answerer } from './answerer.ts';
import { Recorder } from './recorder.ts';

// Tests may replace these.
const { appendFileSync, mkdirSync } = fs;
const { stringify } = JSON;

/** What `__tdd()` gives to the code that `instrument.ts` adds. */
export function start(session: string): object {
  const folder = path.join(process.env['TMPDIR'] ?? '', session);
  const file = path.join(folder, randomUUID());
  const write = (line: unknown): void => {
    try {
      mkdirSync(folder, { recursive: true });
      appendFileSync(file, `${stringify(line)}\n`);
    } catch {
      // A test has put its own file system in place. Its calls go unrecorded.
    }
  };
  const answerer = new Answerer(write);
  const recorder = new Recorder(write, () => answerer.takeMarks());
  return {
    enter: recorder.enter.bind(recorder),
    construct: recorder.construct.bind(recorder),
    track: recorder.trackRoot.bind(recorder),
    trackStatics: recorder.trackStatics.bind(recorder),
    mark: answerer.mark.bind(answerer),
    expose: answerer.expose.bind(answerer),
    answer: answerer.answer.bind(answerer),
  };
}
