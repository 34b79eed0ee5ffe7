import fs from 'node:fs';
import type { App } from '../app/app.ts';
import { answerSchema, readAnswer, reasonToStop } from '../agents/answer.ts';
import { READ_ONLY, type Reading, type Turn } from '../agents/types.ts';
import { TddError } from '../system/errors.ts';
import { createScratch } from '../system/scratch.ts';
import { keepConsole, keepScreenshots } from './artifacts.ts';
import { explorerAnswer, type Finding, needsTest } from './findings.ts';
import { type McpServerOptions, mcpServer } from './mcp-server.ts';
import { showsVisit } from './proxy.ts';

/** Takes one turn of the explorer. The caller adds the model, the limits and its own records. */
export type Ask = (turn: Omit<Turn, 'tier' | 'timeoutSeconds' | 'budget' | 'step'>) => Promise<Reading>;

export interface Attempt extends Omit<McpServerOptions, 'folder'> {
  app: App;
  /** From 1. */
  number: number;
  prompt: string;
  logDir: string;
  ask: Ask;
}

export type Outcome = { value: Finding[] } | { problem: string };

/** The app and the browser came up, and the explorer still gave nothing that can be trusted. */
export class Unexplored extends TddError {}

/** One turn against a running app and browser. A `problem` is one that another turn may avoid. */
export async function attemptOnce(attempt: Attempt): Promise<Outcome> {
  const { app, log, number, prompt } = attempt;
  // The agent works where the browser saves its files, and sees no source.
  const scratch = createScratch();
  const mcpServers = { playwright: mcpServer({ ...attempt, folder: scratch.path }) };
  fs.appendFileSync(log, `Attempt ${number}, at ${app.url}\n`);
  try {
    const reading = await attempt.ask({
      role: 'explorer',
      attempt: number,
      prompt,
      cwd: scratch.path,
      permissions: READ_ONLY,
      schema: answerSchema(explorerAnswer),
      mcpServers,
      env: { TDD_APP_URL: app.url },
    });
    return judgeAnswer(reading, attempt, scratch.path);
  } finally {
    keepConsole(scratch.path, log);
    scratch.remove();
  }
}

function judgeAnswer({ text, failure }: Reading, { app, log, logDir }: Attempt, folder: string): Outcome {
  if (failure?.kind === 'over-budget') {
    throw new TddError('The budget ran out before the app was explored.', 'Raise --budget or `execution.budget`.');
  }
  if (failure) return { problem: `The agent failed: ${failure.message}` };
  const stop = reasonToStop(text);
  if (stop) {
    const remedy = 'Remove the obstacle. For a sign-in, create an account in `app.setup` and tell the explorer of it.';
    throw new Unexplored(`The explorer stopped: ${stop}`, remedy);
  }
  const answer = readAnswer(text, 'findings', explorerAnswer);
  if ('problem' in answer) return answer;
  const { findings } = answer.value;
  if (!showsVisit(fs.readFileSync(log, 'utf8'), app.url)) {
    return { problem: 'No page of the app was opened with the `playwright` tools.' };
  }
  if (app.exit && !findings.some(needsTest)) {
    const message = 'The app ended while it was explored, and no finding accounts for that.';
    throw new Unexplored(message, `Mend what its log reports. ${log} shows what led to it.`, app.log());
  }
  // The steps are replayed on another port, so they keep only the path of each address.
  const portable = (line: string): string => line.replaceAll(`${app.url}/`, '/').replaceAll(app.url, '/');
  const found = findings.map((finding) => ({ ...finding, steps: finding.steps.map(portable) }));
  return keepScreenshots(found, folder, logDir);
}
