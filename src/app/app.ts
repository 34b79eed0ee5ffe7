import fs from 'node:fs';
import path from 'node:path';
import type { AppSettings } from '../config/app-schema.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { TddError } from '../system/errors.ts';
import { type Exit, OUTPUT_LIMIT, type Running, start } from '../system/process.ts';
import { Shell } from '../system/shell.ts';
import { clip } from '../system/text.ts';
import { AppError, commandFailed, neverReady } from './errors.ts';
import { whyNotReady } from './readiness.ts';
import { expandCommand, reservePortAndData, type Reservation } from './reservation.ts';
import { ensureTeardown, stopGently } from './stop.ts';

export interface AppPlace {
  /** The absolute path of a checkout whose dependencies are installed. */
  root: string;
  sandbox: Sandbox;
  /** The whole environment, before the app's own variables. */
  env: Record<string, string | undefined>;
  /** Gets the log, also after a failure. */
  logFile?: string | undefined;
}

export interface App extends Pick<Reservation, 'url' | 'port' | 'data' | 'variables'> {
  /** What set-up and the app have printed so far. */
  log(): string;
  /** How the app ended, if it has. */
  readonly exit: Exit | undefined;
}

/** Sets up and starts the app on a port and data folder of its own, and tears it down however `use` or tdd ends. */
export async function withApp<T>(settings: AppSettings, place: AppPlace, use: (app: App) => Promise<T>): Promise<T> {
  const cwd = path.resolve(place.root, settings.dir);
  if (!fs.existsSync(cwd)) {
    throw new AppError(`The app's folder, ${settings.dir}, does not exist.`, 'Correct `app.dir`.', '', true);
  }
  const reservation = await reservePortAndData(settings.env);
  const programs = [cwd, place.root].map((folder) => path.join(folder, 'node_modules', '.bin'));
  const PATH = [...programs, place.env['PATH']].join(path.delimiter);
  const env = { ...place.env, PATH, NO_COLOR: '1', ...reservation.variables };
  let log = '';
  const sandbox = place.sandbox.with({ write: [reservation.data] });
  const record = (text: string): void => void (log = clip(log + text, OUTPUT_LIMIT));
  // Set-up may start a service, which must last until teardown and be within its reach.
  const shell = new Shell({ sandbox, cwd, env });
  const runStage = async (stage: 'setup' | 'teardown'): Promise<TddError | undefined> => {
    if (settings[stage] === undefined) return undefined;
    const command = expandCommand(settings[stage], reservation);
    const result = await shell.run(command, { cwd, timeoutSeconds: settings.timeout });
    record(result.output);
    return result.code === 0 ? undefined : commandFailed(stage, settings, result);
  };

  const teardownOptions = { sandbox, cwd, env, data: reservation.data, seconds: settings.timeout };
  const withdraw =
    settings.teardown === undefined
      ? undefined
      : ensureTeardown(expandCommand(settings.teardown, reservation), teardownOptions);
  let server: Running | undefined;
  let value: T;
  let failure: TddError | undefined;
  try {
    failure = await runStage('setup');
    if (failure) throw failure;
    server = start(expandCommand(settings.start, reservation), { sandbox, cwd, env, onOutput: record });
    const app = { ...reservation, log: () => log, exit: undefined as Exit | undefined };
    void server.exit.then((exit) => (app.exit = exit));

    const reason = await whyNotReady(reservation.port, settings, () => app.exit !== undefined);
    if (app.exit) throw commandFailed('start', settings, { ...app.exit, output: log, timedOut: false });
    if (reason !== undefined) throw neverReady(settings, reason, log);
    value = await use(app);
  } finally {
    if (server) await stopGently(server);
    failure = await runStage('teardown');
    await shell.close();
    withdraw?.();
    reservation.release();
    if (place.logFile !== undefined) {
      fs.mkdirSync(path.dirname(place.logFile), { recursive: true });
      fs.writeFileSync(place.logFile, log);
    }
  }
  if (failure) throw failure;
  return value;
}
