import fs from 'node:fs';
import path from 'node:path';
import { objectsIn } from './answer.ts';
import { failureOf } from './failure.ts';
import type { Adapter, Tier, Turn } from './types.ts';

interface Line {
  type?: string;
  message?: string;
  error?: { message?: string };
  item?: { type?: string; text?: string };
  usage?: { input_tokens?: number; output_tokens?: number };
}

interface Schema {
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  default?: unknown;
}

/** Model names change often, so by default a tier sets only how hard the user's own model thinks. */
const EFFORT: Record<Tier, string> = { fast: 'low', standard: 'medium', capable: 'high' };

/** Codex, through `codex exec`. */
export const codex: Adapter = {
  program: ['codex'],
  models: {},
  remedies: {
    missing: 'Install Codex with `npm install -g @openai/codex`, or name another as `agent.kind` in the policy.',
    signedOut: "Run `codex login`, or set your provider's key. Then `tdd run --resume`.",
  },

  args(turn, model, folder) {
    const args = ['exec', '--json', '--ephemeral', '--skip-git-repo-check', ...sandboxOf(turn)];
    args.push('-c', 'approval_policy="never"', '-c', `model_reasoning_effort="${EFFORT[turn.tier]}"`);
    for (const [name, server] of Object.entries(turn.mcpServers ?? {})) {
      args.push('-c', `mcp_servers.${name}=${toml({ ...server, default_tools_approval_mode: 'approve' })}`);
    }
    if (model !== undefined) args.push('-m', model);
    if (turn.schema) {
      const file = path.join(folder, 'schema.json');
      fs.writeFileSync(file, JSON.stringify(strict(turn.schema)));
      args.push('--output-schema', file);
    }
    return [...args, '-'];
  },

  isSignedOut: (stdout) =>
    objectsIn<Line>(stdout).filter(({ type, message = '' }) => type === 'error' && /\b401\b/.test(message)).length > 1,

  read({ stdout, output, code }) {
    const lines = objectsIn<Line>(stdout);
    const text = lines.findLast(({ item }) => item?.type === 'agent_message')?.item?.text ?? '';
    const usage = lines.findLast(({ type }) => type === 'turn.completed')?.usage;
    const tokens = usage && { input: usage.input_tokens ?? 0, output: usage.output_tokens ?? 0 };
    if (usage && code === 0) return { text, tokens };
    const failed = lines.findLast(({ type }) => type === 'turn.failed');
    return { text, tokens, failure: failureOf(failed?.error?.message ?? output, code) };
  },
};

function sandboxOf({ permissions: { write, frozen }, cwd }: Turn): string[] {
  if (!write) return ['-s', 'read-only'];
  const present = frozen.filter((file) => fs.existsSync(path.join(cwd, file)));
  const roots = { '.': 'write', ...Object.fromEntries(present.map((file) => [file, 'read'])) };
  const filesystem = { ':root': 'read', ':tmpdir': 'write', ':slash_tmp': 'write', ':workspace_roots': roots };
  return ['-c', 'default_permissions="tdd"', '-c', `permissions.tdd.filesystem=${toml(filesystem)}`];
}

/** A value for `-c`. TOML's strings and arrays of strings are written as JSON's are. */
function toml(value: unknown): string {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}=${toml(inner)}`);
  return `{${pairs.join(',')}}`;
}

/** The API takes only schemas that require every key and have no defaults, so an optional key may be null instead. */
function strict(given: Schema): object {
  const schema = { ...given, default: undefined };
  const { properties, required = [], items } = schema;
  if (items) return { ...schema, items: strict(items) };
  if (!properties) return schema;
  const entries = Object.entries(properties).map(([key, inner]) => [
    key,
    required.includes(key) ? strict(inner) : { anyOf: [strict(inner), { type: 'null' }] },
  ]);
  const all = { properties: Object.fromEntries(entries), required: Object.keys(properties) };
  return { ...schema, ...all, additionalProperties: false };
}
