// Stands between an agent and Playwright's MCP server. Its log is how tdd knows that the app was really visited.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { isWithheld, logEntry, type Message, type ProxyOptions } from './proxy.ts';

const { args, folder, log } = JSON.parse(process.argv[2] ?? '') as ProxyOptions;

// The server needs none of the agent's keys, nor any Playwright settings of the user's.
const server = spawn(process.execPath, args, { cwd: folder, env: { HOME: folder } });
server.stderr.on('data', (bytes: Buffer) => appendFileSync(log, bytes));
server.on('close', (code) => process.exit(code ?? 1));
process.stdin.on('end', () => server.stdin.end());

onMessage(process.stdin, (message) => {
  if (message.method !== 'tools/call' || !isWithheld(message.params?.name)) return send(server.stdin, message);
  const result = { content: [{ type: 'text', text: 'The explorer may not use this tool.' }], isError: true };
  appendFileSync(log, logEntry({ result }));
  return send(process.stdout, { jsonrpc: '2.0', id: message.id, result });
});

onMessage(server.stdout, (message) => {
  const { result } = message;
  if (result?.tools) result.tools = result.tools.filter(({ name }) => !isWithheld(name));
  send(process.stdout, message);
});

function onMessage(input: Readable, handle: (message: Message) => void): void {
  createInterface({ input }).on('line', (line) => {
    if (!line.startsWith('{')) return;
    const message = JSON.parse(line) as Message;
    appendFileSync(log, logEntry(message));
    handle(message);
  });
}

function send(output: Writable, message: object): void {
  output.write(`${JSON.stringify(message)}\n`);
}
