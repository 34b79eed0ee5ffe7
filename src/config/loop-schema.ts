import * as z from 'zod/mini';
import { atLeast, command, described, section } from './schema-parts.ts';

export const execution = section('How the agent loop works through a plan.', {
  maxParallelPairs: atLeast('How many steps run at once.', 1, 3),
  modelStrategy: described(
    'Which models are used.',
    z._default(z.enum(['auto', 'standard', 'fast', 'capable']), 'auto'),
  ),
});

export const reporting = section('What a run of the agent loop leaves.', {
  generateReport: described('Write tdd-report.md.', z._default(z.boolean(), true)),
  generateSessionLog: described('Write tdd-session.jsonl.', z._default(z.boolean(), true)),
});

export const agent = section('The coding agent.', {
  kind: described('Its adapter.', z._default(z.enum(['claude', 'codex', 'command']), 'claude')),
  command: described('The program to run, and its arguments.', z.optional(command)),
});

export const app = described(
  'The app under test.',
  z.optional(z.strictObject({ start: described('The command that starts it.', command) })),
);
