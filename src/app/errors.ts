import type { AppSettings } from '../config/app-schema.ts';
import { TddError } from '../system/errors.ts';
import type { TimedExit } from '../system/process.ts';
import { count } from '../system/text.ts';

const STAY_IN_FOREGROUND =
  'It must stay in the foreground. Start background services in `app.setup`, and stop them in `app.teardown`.';

/** The app could not be brought up or down. Its log is the output. */
export class AppError extends TddError {
  /** The app exited by itself, which the commit may have caused. Otherwise the policy or the machine is at fault. */
  readonly crashed: boolean;

  constructor(message: string, remedy: string, log: string, crashed = false) {
    super(message, remedy, log);
    this.crashed = crashed;
  }
}

export function commandFailed(
  stage: 'setup' | 'start' | 'teardown',
  settings: AppSettings,
  { code, missing, timedOut, output }: TimedExit,
): AppError {
  const line = [settings[stage]].flat().join(' ');
  const failed = (how: string, remedy: string, crashed = false): AppError =>
    new AppError(`The app's ${stage} command, \`${line}\`, ${how}.`, remedy, output, crashed);

  if (missing) return failed('names a program that is not there', `Install it, or correct \`app.${stage}\`.`);
  if (timedOut) return failed(`ran for over ${count(settings.timeout, 'second')}`, 'Raise `app.timeout`.');
  if (code === 0) return failed('ended before the app was ready', STAY_IN_FOREGROUND);
  const ending = code === undefined ? 'was killed' : `exited with ${code}`;
  return failed(ending, `Mend what its log reports, or correct \`app.${stage}\`.`, stage !== 'teardown');
}

export function neverReady({ timeout }: AppSettings, obstacle: string, log: string): AppError {
  return new AppError(
    `The app was not ready within ${count(timeout, 'second')}: ${obstacle}.`,
    'Have `app.start` listen on $HOST and $PORT. Then check `app.readyPath`, or raise `app.timeout`.',
    log,
  );
}
