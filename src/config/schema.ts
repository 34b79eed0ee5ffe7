import * as z from 'zod/mini';
import { LEVELS, RULE_IDS } from '../model/rule-ids.ts';
import { app } from './app-schema.ts';
import { agent, execution, reporting } from './loop-schema.ts';
import { atLeast, command, described, flag, list, optional, seconds, section } from './schema-parts.ts';

const pattern = z.string().check(z.refine(isRegExp, 'is not a valid regular expression'));

export const ruleLevels = z.partialRecord(z.enum(RULE_IDS), z.enum(LEVELS));

const project = z.strictObject({
  dir: described('The folder of the project, from the root of the repository.', z._default(z.string(), '.')),
  testRunner: optional('The runner, by name. Without it, it is detected.', z.string()),
  testCommand: optional('The command that runs the tests, in place of the test script.', command),
  report: optional(
    'For any other command: the report that it writes.',
    z.strictObject({
      format: z.enum(['junit', 'tap']),
      path: optional('A file or glob, from `dir`. Without it, standard output is read.', z.string()),
    }),
  ),
});

export const policySchema = z.strictObject({
  $schema: z.optional(z.string()),
  framework: optional('The runner settings of a repository with one project.', project),
  projects: list('The runner settings of each project, in place of detection.', project),
  rules: described('The level of each rule that differs from its default.', z._default(ruleLevels, {})),
  strict: flag('Apply the textbook rules.', false),
  squash: flag('Judge a branch as the one commit that a squash would make.', false),
  hooks: described(
    'Whether the git hooks stop a commit or push that fails, or only say so.',
    z._default(z.enum(['block', 'advise']), 'block'),
  ),
  authorMayAccept: flag("Let a pull request's author accept its `review`, as a sole maintainer must.", false),
  exempt: list('Globs of files that need no red.', z.string()),
  tests: list('Globs of files that are tests or their support, whatever their path suggests.', z.string()),
  source: list('Globs of files that are source, whatever their path suggests.', z.string()),
  subjects: section('Further regular expressions that make a subject a claim.', {
    red: list('Subjects that claim red.', pattern),
    green: list('Subjects that claim green.', pattern),
    refactor: list('Subjects that claim a refactor.', pattern),
  }),
  prepare: optional('A command to run at the root of each tree before its tests.', command),
  copy: list('Globs of ignored files that tests need, copied from the working tree.', z.string()),
  env: section('The environment of the tests.', {
    pass: list('Names or globs of variables that tests inherit.', z.string()),
    set: described('Variables with fixed values.', z._default(z.record(z.string(), z.string()), {})),
  }),
  sandbox: section(
    'Further paths that confined code may use. Each is absolute, or starts at `~` or the working tree.',
    {
      read: list('Files and folders that it may read.', z.string().check(z.minLength(1))),
      write: list('Files and folders that it may read and write.', z.string().check(z.minLength(1))),
    },
  ),
  timeouts: section('Limits, in seconds.', {
    run: seconds('One run of the tests, of `prepare` or of a check.', 600),
    install: seconds('One install of dependencies.', 900),
  }),
  checks: list('Commands, such as a type checker, that a green or a refactor must not newly fail.', command),
  antiCheat: section('What counts as a weak test.', {
    minAssertionsPerTest: atLeast('The fewest checks that a test may make.', 0, 1),
    maxRetries: atLeast('How often the agent loop retries a rejected turn.', 0, 3),
    maxMockDepth: atLeast('How deeply mocks may nest.', 0, 2),
    flagPrivateMethodTests: flag('Warn where a test uses private members.', true),
  }),
  mutation: section('Mutation testing.', {
    threshold: optional(
      'The lowest kill rate, in percent, that `tdd mutate` accepts.',
      z.number().check(z.minimum(0), z.maximum(100)),
    ),
  }),
  execution,
  reporting,
  agent,
  app,
});

export type Policy = z.output<typeof policySchema>;
export type ProjectSettings = z.output<typeof project>;

function isRegExp(source: string): boolean {
  try {
    return Boolean(new RegExp(source, 'iu'));
  } catch {
    return false;
  }
}
