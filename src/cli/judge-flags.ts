import { closest } from 'fastest-levenshtein';
import type { AuditOptions } from '../model/options.ts';
import { LEVELS, RULE_IDS, type RuleId } from '../model/rule-ids.ts';
import { TddError } from '../system/errors.ts';
import { type Flags, oneOf, positiveInteger } from './command.ts';

export const RANGE_FLAGS = {
  '--base <ref>': 'The branch that the work goes into (default: the default branch)',
  '--head <ref>': 'The last commit (default: HEAD)',
};

/** The flags of every command that runs tests. */
export const REPLAY_FLAGS = {
  '--config <file>': "A policy to use in place of the base's",
  '--no-sandbox': "Run the branch's code unconfined",
  '--no-cache': 'Neither read nor store results',
  '--cache-dir <dir>': 'Keep results in this folder',
  '--jobs <n>': 'How many checkouts run at once',
};

/** The flags of every command that replays a range. */
export const JUDGE_FLAGS = {
  ...RANGE_FLAGS,
  '--rule <id=level>': 'Set a rule to error, review, warning or off; may be repeated',
  '--strict': 'Apply the textbook rules',
  '--squash': "Judge the range as the one commit that a squash would make; --no-squash overrides the policy's",
  '--full': 'Run every test on every tree',
  ...REPLAY_FLAGS,
};

/** `range` is `A..B`, `A..` or `A`. */
export function judgeOptions(range: string | undefined, flags: Flags<typeof JUDGE_FLAGS>): AuditOptions {
  if (range !== undefined && (flags.base ?? flags.head) !== undefined) {
    throw new TddError(`The range ${range} was given together with --base or --head.`, 'Give one or the other.');
  }
  const [base, head] = range?.split(/\.{2,3}/) ?? [flags.base, flags.head];
  return {
    base: base || undefined,
    head: head || undefined,
    config: flags.config,
    rules: Object.fromEntries((flags.rule ?? []).map(parseLevel)),
    strict: flags.strict,
    squash: flags.squash,
    full: flags.full,
    sandbox: flags.sandbox === false ? false : undefined,
    cache: flags.cache === false ? false : undefined,
    cacheDir: flags.cacheDir,
    jobs: positiveInteger('--jobs', flags.jobs),
  };
}

export function ruleNamed(name: string): RuleId {
  const id = RULE_IDS.find((known) => known === name.trim().toLowerCase());
  if (id) return id;
  throw new TddError(
    `There is no rule "${name}".`,
    `The nearest is ${closest(name, RULE_IDS)}; \`tdd explain\` lists them all.`,
  );
}

function parseLevel(setting: string): [RuleId, string] {
  const [name = '', level = ''] = setting.split('=');
  return [ruleNamed(name), oneOf(`The level in --rule ${setting}`, level.trim(), LEVELS)];
}
