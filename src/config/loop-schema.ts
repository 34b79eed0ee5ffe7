import * as z from 'zod/mini';
import { atLeast, command, described, flag, list, optional, section } from './schema-parts.ts';

export const REVIEWERS = ['spec-reviewer', 'adversary', 'coach'] as const;
export const ROLES = [
  'designer',
  'planner',
  'research',
  'tester',
  'implementer',
  'refactorer',
  ...REVIEWERS,
  'explorer',
  'documenter',
] as const;
export const AGENT_KINDS = ['claude', 'codex', 'command'] as const;

const positive = z.number().check(z.positive());
const text = z.string().check(z.minLength(1));

const promptFiles = z.strictObject({
  extend: optional('A file to add to the prompt.', text),
  replace: optional('A file to use in place of the prompt.', text),
});

export const execution = section('How the agent loop works through a plan.', {
  maxParallelPairs: atLeast('How many steps run at once.', 1, 3),
  modelStrategy: described(
    'Which models are used.',
    z._default(z.enum(['auto', 'standard', 'fast', 'capable']), 'auto'),
  ),
  maxRefactors: optional(
    'How many changes the refactorer may make to one green. Without it: 3, and none to a small step.',
    z.int().check(z.minimum(0)),
  ),
  review: described(
    'How many reviewers a step gets. `auto` gives a small step one, and any other three.',
    z._default(z.enum(['auto', 'three', 'one', 'none']), 'auto'),
  ),
  document: flag('End a run by updating the docs, and AGENTS.md or CLAUDE.md.', true),
  repos: list('Further repositories that a run works in, as paths from the root of this one.', z.string()),
  budget: optional('The most that a run may cost, in US dollars.', positive),
  maxMinutes: optional('The longest that a run may take before it stops to be resumed.', positive),
});

export const reporting = section('What a run of the agent loop leaves.', {
  generateReport: flag('Write tdd-report.md.', true),
  generateSessionLog: flag('Write tdd-session.jsonl.', true),
});

export const agent = section('The coding agent.', {
  kind: described('Its adapter.', z._default(z.enum(AGENT_KINDS), 'claude')),
  command: optional('The program to run, and its arguments.', command),
  allow: list('Further shell commands that Claude Code may run, by how they begin.', z.string()),
  timeoutSeconds: described('The longest that one turn may take.', z._default(positive, 900)),
  models: section('The model for each tier.', {
    fast: optional('The cheapest model.', text),
    standard: optional('The everyday model.', text),
    capable: optional('The strongest model.', text),
  }),
  prices: optional(
    'US dollars for a million tokens, for an agent that reports tokens and no cost.',
    z.strictObject({ input: positive, output: positive }),
  ),
  prompts: described(
    "Files, from the root of the repository, that extend or replace a role's prompt.",
    z._default(z.partialRecord(z.enum(ROLES), promptFiles), {}),
  ),
});
