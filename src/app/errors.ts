import type { AppSettings } from '../config/app-schema.ts';
import { TddError } from '../system/errors.ts';
import type { TimedExit } from '../system/process.ts';
import { count } from '../system/text.ts';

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
  const subject = `The app's ${stage} command, \`${[settings[stage]].flat().join(' ')}\`,`;
  if (missing) {
    return new AppError(
      `${subject} names a program that is not there.`,
      `Install it, or correct \`app.${stage}\`.`,
      output,
    );
  }
  if (timedOut) {
    return new AppError(
      `${subject} ran for over ${count(settings.timeout, 'second')}.`,
      'Raise `app.timeout`.',
      output,
    );
  }
  if (code === 0) {
    return new AppError(
      `${subject} ended before the app was ready.`,
      'It must stay in the foreground. Start background services in `app.setup`, and stop them in `app.teardown`.',
      output,
    );
  }
  return new AppError(
    `${subject} ${code === undefined ? 'was killed' : `exited with ${code}`}.`,
    `Mend what its log reports, or correct \`app.${stage}\`.`,
    output,
    stage !== 'teardown',
  );
}

export function neverReady({ timeout }: AppSettings, obstacle: string, log: string): AppError {
  return new AppError(
    `The app was not ready within ${count(timeout, 'second')}: ${obstacle}.`,
    'Have `app.start` listen on $HOST and $PORT. Then check `app.readyPath`, or raise `app.timeout`.',
    log,
  );
}
