import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AppSettings } from '../config/app-schema.ts';
import { LOOPBACK } from './reservation.ts';

const PAUSE = 50;

/** Waits until the app is ready, has ended, or is out of time. Gives the last obstacle, or nothing once it is ready. */
export async function whyNotReady(
  port: number,
  { readyPath, timeout }: AppSettings,
  hasEnded: () => boolean,
): Promise<string | undefined> {
  const signal = AbortSignal.timeout(timeout * 1000);
  let obstacle = `${readyPath ?? 'the port'} gave no answer`;
  while (!signal.aborted && !hasEnded()) {
    try {
      if (readyPath === undefined) return await connect(LOOPBACK, port, signal);
      const status = await statusOf(port, readyPath, signal);
      if (status < 400) return undefined;
      obstacle = `${readyPath} answered ${status}`;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ECONNREFUSED') obstacle = `nothing listens on ${LOOPBACK}:${port}`;
    }
    await sleep(PAUSE);
  }
  return obstacle;
}

/** Rejects where nothing listens. */
export async function connect(host: string, port: number, signal?: AbortSignal): Promise<undefined> {
  const socket = net.connect(port, host);
  await once(socket, 'connect', { signal }).finally(() => socket.destroy());
  return undefined;
}

/** No redirect is followed and no proxy is asked, so the request stays on this machine. */
async function statusOf(port: number, path: string, signal: AbortSignal): Promise<number> {
  const request = http.get({ host: LOOPBACK, port, path, agent: false, signal });
  const [response] = (await once(request, 'response')) as [http.IncomingMessage];
  response.destroy();
  return response.statusCode ?? 500;
}
