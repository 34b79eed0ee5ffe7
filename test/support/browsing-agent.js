// A `command` agent. Its argument holds, for each attempt, the browser tools to call and the answer to print.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const { calls = [], answer } = JSON.parse(process.argv[2])[process.env.TDD_ATTEMPT - 1];

if (calls.length > 0) {
  const { command, args } = JSON.parse(process.env.TDD_MCP_CONFIG).mcpServers.playwright;
  const server = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const request = async (method, params) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    while (JSON.parse((await lines.next()).value).id !== 1);
  };
  const clientInfo = { name: 'test', version: '1' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  for (const [name, input] of calls) {
    await request('tools/call', {
      name,
      arguments: { ...input, ...(input.url && { url: process.env.TDD_APP_URL + input.url }) },
    });
  }
  server.stdin.end();
}
console.log(JSON.stringify(answer));
