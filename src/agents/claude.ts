import path from 'node:path';
import { objectsIn } from './answer.ts';
import { failureOf } from './failure.ts';
import type { Adapter, FailureKind, Turn } from './types.ts';

interface Line {
  type?: string;
  subtype?: string;
  error_status?: number;
  is_error?: boolean;
  api_error_status?: number;
  result?: string;
  errors?: string[];
  structured_output?: unknown;
  total_cost_usd?: number;
  usage?: { input_tokens?: number; output_tokens?: number };
}

const BY_STATUS: Record<number, FailureKind> = { 401: 'signed-out', 429: 'rate-limited', 529: 'rate-limited' };

/** Claude Code, in print mode. */
export const claude: Adapter = {
  program: ['claude'],
  models: { fast: 'haiku', standard: 'sonnet', capable: 'opus' },
  remedies: {
    missing:
      'Install Claude Code with `npm install -g @anthropic-ai/claude-code`, or name another as `agent.kind` in the policy.',
    signedOut: 'Run `claude` and sign in, or set ANTHROPIC_API_KEY. Then `tdd run --resume`.',
  },

  args(turn, model) {
    const { write, commands } = turn.permissions;
    const tools = ['Read', 'Grep', 'Glob'];
    if (write) tools.push('Edit', 'Write');
    if (commands.length > 0) tools.push('Bash');
    const options = {
      '--output-format': 'stream-json',
      '--permission-mode': 'dontAsk',
      // The project's settings lie in the checkout, where an agent could edit them, and their hooks expect a person.
      '--setting-sources': 'user',
      '--settings': JSON.stringify({ permissions: rulesOf(turn) }),
      '--tools': tools.join(','),
      '--mcp-config': JSON.stringify({ mcpServers: turn.mcpServers ?? {} }),
      '--model': model,
      '--json-schema': turn.schema && JSON.stringify(turn.schema),
      '--max-budget-usd': turn.budget?.toFixed(6),
    };
    const given = Object.entries(options).flatMap(([flag, value]) => (value === undefined ? [] : [flag, value]));
    return ['-p', '--verbose', '--strict-mcp-config', '--no-session-persistence', ...given];
  },

  // The first refusal may only mean that a token needs refreshing.
  isSignedOut: (stdout) => objectsIn<Line>(stdout).filter((line) => line.error_status === 401).length > 1,

  read({ stdout, output, code }) {
    const last = objectsIn<Line>(stdout).findLast(({ type }) => type === 'result');
    if (!last) return { text: '', failure: failureOf(output, code) };
    const { result = last.errors?.join('\n') ?? '', structured_output: answer, usage } = last;
    const reading = {
      text: answer === undefined ? result : JSON.stringify(answer),
      cost: last.total_cost_usd,
      tokens: usage && { input: usage.input_tokens ?? 0, output: usage.output_tokens ?? 0 },
    };
    // An API error has the subtype "success".
    if (!last.is_error && code === 0) return reading;
    const kind = last.subtype === 'error_max_budget_usd' ? 'over-budget' : BY_STATUS[last.api_error_status ?? 0];
    return { ...reading, failure: kind ? { kind, message: result } : failureOf(result, code) };
  },
};

/** An `Edit` rule governs `Write` too, and a second slash makes its path absolute. */
function rulesOf({ cwd, permissions, mcpServers = {} }: Turn): Record<string, readonly string[]> {
  return {
    allow: [
      ...(permissions.write ? [`Edit(/${cwd}/**)`] : []),
      ...permissions.commands.map((beginning) => `Bash(${beginning}:*)`),
      ...Object.keys(mcpServers).map((name) => `mcp__${name}`),
    ],
    additionalDirectories: permissions.folders,
    deny: permissions.frozen.map((file) => `Edit(/${path.join(cwd, file)})`),
  };
}
