import * as z from 'zod/mini';
import { atLeast, command, described, list, optional, seconds, section } from './schema-parts.ts';

const settings = z.strictObject({
  start: described('The command that serves the app on 127.0.0.1:$PORT, in the foreground.', command),
  setup: optional('A command to run first, such as one that fills a database in $TDD_APP_DATA.', command),
  teardown: optional('A command to run last, however the run ends.', command),
  dir: described('The folder in which these run, from the root of the repository.', z._default(z.string(), '.')),
  env: described(
    'Variables for the app and its tests. Values may hold $PORT, $HOST, $TDD_APP_URL and $TDD_APP_DATA.',
    z._default(z.record(z.string(), z.string()), {}),
  ),
  readyPath: optional(
    'A path that answers with a status below 400 once the app is ready. Without it, an open port is enough.',
    z.string().check(z.regex(/^\/[!-~]*$/, 'must be a URL path, such as "/health"')),
  ),
  timeout: seconds('Seconds allowed for each of set-up, getting ready and teardown.', 60),
  browser: optional('Chromium or Chrome, by name or path. Without it, PATH is searched.', z.string()),
  explore: section('Exploratory testing.', {
    maxRounds: atLeast('How many rounds of findings may become steps in one run. With 0, none do.', 0, 2),
    maxSteps: atLeast('How many steps findings may add to one run.', 0, 10),
    origins: list("Origins besides the app's that the browser may load from, such as a CDN.", z.string()),
  }),
});

export const app = optional('The app under test.', settings);

export type AppSettings = z.output<typeof settings>;
