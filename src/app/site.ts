import getPort from 'get-port';
import type { Command } from '../system/process.ts';
import { createScratch } from '../system/scratch.ts';

export const LOOPBACK = '127.0.0.1';

/** The port and data folder of one running app. */
export interface Site {
  readonly url: string;
  readonly port: number;
  /** An absolute folder, empty at first. */
  readonly data: string;
  /** What tells the app and its tests of all this, with the policy's `app.env`. */
  readonly variables: Readonly<Record<string, string>>;
  release(): void;
}

// The system offers a port again until it is bound, and set-up may take minutes.
const reserved = new Set<number>();

export async function reserveSite(env: Readonly<Record<string, string>>): Promise<Site> {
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

/** A shell expands its own line. A list of arguments gets the same for the site's variables. */
export function expandCommand(command: Command, { variables }: Site): Command {
  return typeof command === 'string' ? command : command.map((word) => expand(word, variables));
}

function expand(text: string, variables: Readonly<Record<string, string>>): string {
  return text.replaceAll(/\$(?:\{(\w+)\}|(\w+))/g, (all, braced: string | undefined, bare: string) =>
    Object.hasOwn(variables, braced ?? bare) ? String(variables[braced ?? bare]) : all,
  );
}
