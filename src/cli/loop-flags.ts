import { AGENT_KINDS } from '../config/loop-schema.ts';
import type { State } from '../loop/state.ts';
import { TddError } from '../system/errors.ts';
import { type Flags, oneOf, wantsJson } from './command.ts';

/** The flags of every command that drives an agent through steps. */
export const LOOP_FLAGS = {
  '--agent <kind>': AGENT_KINDS.join(', '),
  '--budget <dollars>': 'Stop once the agent has cost this much',
  '--branch <name>': 'The result branch (default: tdd/<name>)',
  '--config <file>': 'A policy to use in place of the committed one',
  '--format <format>': 'text, or json for one event a line',
  '--yes': 'Ask nothing',
};

type LoopOptions = Pick<State['options'], 'agent' | 'budget' | 'config'> & { json: boolean };

export function loopOptions(flags: Flags<typeof LOOP_FLAGS>): LoopOptions {
  const budget = flags.budget === undefined ? undefined : Number(flags.budget.replace(/^\$/, ''));
  if (budget !== undefined && !(budget > 0 && Number.isFinite(budget))) {
    throw new TddError(`--budget cannot be "${flags.budget}".`, 'Give an amount in US dollars above 0, such as 2.50.');
  }
  return {
    agent: flags.agent === undefined ? undefined : oneOf('--agent', flags.agent, AGENT_KINDS),
    budget,
    config: flags.config,
    json: wantsJson(flags),
  };
}
