import { connect } from '../../app/readiness.ts';
import { TddError } from '../../system/errors.ts';
import type { ReportedServer } from './protocol.ts';

const THIS_MACHINE = new Set(['localhost', '127.0.0.1', '0.0.0.0', '[::1]']);

/**
 * Playwright stops the servers that it starts. So one that still listens after a run is someone else's, and with
 * `reuseExistingServer` it would answer in place of every commit. `appUrl` is the commit's own app, if tdd started it.
 */
export async function requireNoReusedServer(servers: readonly ReportedServer[], appUrl?: string): Promise<void> {
  for (const server of servers.filter(({ mayBeReused }) => mayBeReused)) {
    const port = localPortOf(server.url);
    const isOwnApp = appUrl !== undefined && port === localPortOf(appUrl);
    if (port === undefined || isOwnApp || !(await isListening(port))) continue;
    throw new TddError(
      `A server already listens on port ${port}, and Playwright would test that in place of the commit's webServer.`,
      'Stop that server, or describe the app under `app` in .tdd.config.json, so that it gets a free port.',
    );
  }
}

function localPortOf(address: string): number | undefined {
  if (!URL.canParse(address)) return undefined;
  const { hostname, port, protocol } = new URL(address);
  if (!THIS_MACHINE.has(hostname)) return undefined;
  return Number(port || (protocol === 'https:' ? 443 : 80));
}

async function isListening(port: number): Promise<boolean> {
  const answers = await Promise.allSettled(['127.0.0.1', '::1'].map((host) => connect(host, port)));
  return answers.some(({ status }) => status === 'fulfilled');
}
