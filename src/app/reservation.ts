import getPort from 'get-port';
import type { Command } from '../system/process.ts';
import { createScratch } from '../system/scratch.ts';

export const LOOPBACK = '127.0.0.1';

/** The port and data folder of one running app. */
export interface Reservation {
  readonly url: string;
  readonly port: number;
  /** An absolute folder, empty at first. */
  readonly data: string;
  /** The variables that name these for the app and its tests, with the policy's `app.env`. */
  readonly variables: Readonly<Record<string, string>>;
  release(): void;
}

// The ports that are promised to an app. The system would offer them again while its set-up is still running.
const reserved = new Set<number>();

export async function reservePortAndData(env: Readonly<Record<string, string>>): Promise<Reservation> {
  const port = await getPort({ host: LOOPBACK, exclude: reserved });
  reserved.add(port);
  const scratch = createScratch();
  const url = `http://${LOOPBACK}:${port}`;
  const own = { PORT: String(port), HOST: LOOPBACK, TDD_APP_URL: url, TDD_APP_DATA: scratch.path };
  const given = Object.entries(env).map(([name, value]) => [name, expand(value, own)] as const);
  return {
    url,
    port,
    data: scratch.path,
    variables: { ...Object.fromEntries(given), ...own },
    release() {
      reserved.delete(port);
      scratch.remove();
    },
  };
}

/** Expands the app's variables, such as `$PORT`, in a list of arguments. A line for the shell is left to the shell. */
export function expandCommand(command: Command, { variables }: Reservation): Command {
  return typeof command === 'string' ? command : command.map((word) => expand(word, variables));
}

function expand(text: string, variables: Readonly<Record<string, string>>): string {
  return text.replaceAll(/\$(?:\{(\w+)\}|(\w+))/g, (all, braced: string | undefined, bare: string) =>
    Object.hasOwn(variables, braced ?? bare) ? String(variables[braced ?? bare]) : all,
  );
}
