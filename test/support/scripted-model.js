import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { ENV, tempFolder } from './repo.js';
import { npmPackages } from './toolchains.js';

/**
 * A model on loopback that speaks the Anthropic and the Responses protocols. Close it when done.
 *
 * `script({ prompt, results, tools, body })` gives each reply. `results` holds the text of each tool result so far, so
 * a list of replies is `replies[results.length]`. A reply is one of:
 *
 * - `{ text }`: the last message
 * - `{ answer }`: a structured answer
 * - `{ tool, input }`: a call of any tool; for Codex, a text `input` calls a custom tool such as `apply_patch`
 * - `{ shell }`: a shell command
 * - `{ status }`: an HTTP error
 */
export async function scriptedModel(script) {
  const requests = [];
  const server = http.createServer(async (request, response) => {
    const protocol = request.method === 'POST' && PROTOCOLS[request.url.split('?')[0]];
    if (!protocol) return response.writeHead(404).end();
    const body = await json(request);
    const asked = { ...protocol.read(body), tools: (body.tools ?? []).map((tool) => tool.name ?? tool.type), body };
    requests.push(asked);
    const reply = (await script(asked)) ?? { text: 'Done.' };
    if (reply.status) {
      const error = { type: 'error', error: { type: 'api_error', message: http.STATUS_CODES[reply.status] } };
      return response.writeHead(reply.status, { 'content-type': 'application/json' }).end(JSON.stringify(error));
    }
    const events = protocol.write(reply, `scripted_${requests.length}`, body);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    return response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');

const PROTOCOLS = {
  '/v1/messages': {
    read({ messages }) {
      const said = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
      const results = said.flat().filter(({ type }) => type === 'tool_result');
      return { prompt: said.map(textOf).join('\n'), results: results.map(({ content }) => textOf(content)) };
    },
    write({ text, answer, shell, tool, input }, id, { model }) {
      const [name, value] = answer
        ? ['StructuredOutput', answer]
        : shell
          ? ['Bash', { command: shell }]
          : [tool, input];
      const [block, delta] = name
        ? [
            { type: 'tool_use', id, name, input: {} },
            { type: 'input_json_delta', partial_json: JSON.stringify(value) },
          ]
        : [
            { type: 'text', text: '' },
            { type: 'text_delta', text },
          ];
      const usage = { input_tokens: 1000, output_tokens: 100 };
      return [
        { type: 'message_start', message: { id, type: 'message', role: 'assistant', model, content: [], usage } },
        { type: 'content_block_start', index: 0, content_block: block },
        { type: 'content_block_delta', index: 0, delta },
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage },
        { type: 'message_stop' },
      ];
    },
  },
  '/v1/responses': {
    read: ({ input }) => ({
      prompt: input.flatMap(({ role, content }) => (role === 'user' ? textOf(content) : [])).join('\n'),
      results: input.filter(({ type }) => type?.endsWith('_output')).map(({ output }) => textOf(output)),
    }),
    write({ text, answer, shell, tool, input, namespace }, id) {
      const [name, value] = shell ? ['exec_command', { cmd: shell }] : [tool, input];
      const content = [{ type: 'output_text', text: text ?? JSON.stringify(answer) }];
      const call =
        typeof value === 'string'
          ? { type: 'custom_tool_call', call_id: id, name, input: value }
          : { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(value) };
      const usage = { input_tokens: 1000, output_tokens: 100, total_tokens: 1100 };
      return [
        { type: 'response.created', response: { id } },
        { type: 'response.output_item.done', item: name ? call : { type: 'message', role: 'assistant', content } },
        { type: 'response.completed', response: { id, usage } },
      ];
    },
  },
};

/** The pinned Claude Code, or undefined with no registry. `env(url)` is a whole environment, with it on `PATH`. */
export async function realClaude() {
  const modules = await npmPackages('@anthropic-ai/claude-code@2.1.358');
  const binary = modules && path.join(modules, `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`);
  if (!binary || !fs.existsSync(binary)) return undefined;
  const env = (url) => ({
    ...clearedEnv(binary),
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  });
  return { binary, env };
}

/** The pinned Codex, in the same form. */
export async function realCodex() {
  const modules = await npmPackages('@openai/codex@0.177.4');
  if (!modules) return undefined;
  const binary = path.join(modules, '.bin/codex');
  const env = (url) => {
    const cleared = clearedEnv(binary);
    fs.mkdirSync(path.join(cleared.HOME, '.codex'));
    fs.writeFileSync(path.join(cleared.HOME, '.codex/config.toml'), codexConfig(url));
    return { ...cleared, SCRIPTED_KEY: 'dummy' };
  };
  return { binary, env };
}

/** Every variable of this process is there as undefined, so that merging it over another environment clears that. */
function clearedEnv(binary) {
  return {
    ...Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined])),
    ...Object.fromEntries(
      Object.entries(ENV).filter(([name]) => /^GIT_(CONFIG_(GLOBAL|NOSYSTEM)|AUTHOR|COMMITTER)/.test(name)),
    ),
    HOME: tempFolder(),
    PATH: [path.dirname(binary), process.env.PATH].join(path.delimiter),
  };
}

const codexConfig = (url) => `model_provider = "scripted"
analytics.enabled = false
check_for_update_on_startup = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`;
