import { TddError } from '../../system/errors.ts';
import { defineCommand } from '../command.ts';
import { LOOP_FLAGS, loopOptions } from '../loop-flags.ts';

export const command = defineCommand({
  operands: '[...spec]',
  summary: 'Drive a coding agent from a specification to an audited branch',
  flags: {
    '--spec <file>': 'Read the specification from a file, or from standard input with -',
    '--plan <file>': 'Work through a ready plan',
    '--tests <path>': 'Make the tests that you wrote pass; may be repeated',
    '--cover <path>': 'Add tests to existing code; may be repeated',
    '--repo <path>': 'Work in this repository too; may be repeated',
    '--design': 'Settle the design first',
    '--skip-design': 'Plan at once, even for a large specification',
    '--skip-failed': 'Go on without a step that fails, and without its dependants',
    '--review-tests': 'Pause for you after each red',
    '--resume': 'Continue the unfinished run',
    '--restart': 'Set the unfinished run aside',
    ...LOOP_FLAGS,
  },

  async run(words, flags) {
    const { skipFailed, reviewTests } = flags;
    if (flags.design && flags.skipDesign) throw bothGiven('--design', '--skip-design');
    if (flags.resume && flags.restart) throw bothGiven('--resume', '--restart');
    const { json, ...kept } = loopOptions(flags);
    const { startRun } = await import('../../loop/start.ts');
    return startRun({
      ...flags,
      text: words.length > 0 ? words.join(' ') : undefined,
      cwd: process.cwd(),
      kept: { ...kept, skipFailed, reviewTests, design: flags.skipDesign ? false : flags.design },
      yes: flags.yes ?? false,
      json,
    });
  },
});

function bothGiven(one: string, other: string): TddError {
  return new TddError(`${one} and ${other} were both given.`, 'Give one or the other.');
}
