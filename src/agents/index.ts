import { TddError } from '../system/errors.ts';
import { withScratch } from '../system/scratch.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { command } from './command.ts';
import { launch } from './launch.ts';
import { findProgram } from './program.ts';
import type { Adapter, Agent, AgentKind, AgentSettings, Reading } from './types.ts';

const ADAPTERS: Record<AgentKind, Adapter> = { claude, codex, command };

/** No further turn can be taken: the agent is missing, signed out or out of budget. */
export class AgentUnavailable extends TddError {}

/** The policy's agent, or one of another `kind`. `root` is the user's working tree. It throws where the program is not there. */
export function openAgent(given: AgentSettings, root: string, kind = given.kind): Agent {
  // One adapter's program and model names mean nothing to another.
  const isOther = kind !== given.kind && kind !== 'command';
  const settings: AgentSettings = { ...given, kind, ...(isOther && { command: undefined, models: {} }) };
  const adapter = ADAPTERS[settings.kind];
  const { remedies } = adapter;
  const program = findProgram(settings.command ?? adapter.program, root, remedies.missing);
  return {
    async take(turn) {
      const started = performance.now();
      const model = settings.models[turn.tier] ?? adapter.models[turn.tier];
      const ended = await withScratch((folder) =>
        launch(program(adapter.args(turn, model, folder)), turn, model, adapter),
      );
      const { output } = ended;
      if (ended.missing) throw new AgentUnavailable('The agent could not be started.', remedies.missing, output);

      const reading = adapter.read(ended);
      if (ended.stopped === 'signed-out' || reading.failure?.kind === 'signed-out') {
        const said = ended.stopped ? undefined : reading.failure?.message;
        throw new AgentUnavailable('The agent is signed out, or its key was refused.', remedies.signedOut, said);
      }
      const late = { kind: 'timeout', message: `It was stopped after ${turn.timeoutSeconds} seconds.` } as const;
      return {
        ...reading,
        // Some programs echo their input, and an example in the prompt must not read as the answer.
        text: reading.text.replace(turn.prompt.trim(), '').trim(),
        cost: reading.cost ?? priceOf(reading, settings),
        failure: ended.stopped === 'timeout' ? late : reading.failure,
        model,
        output,
        seconds: (performance.now() - started) / 1000,
      };
    },
  };
}

function priceOf({ tokens }: Reading, { prices }: AgentSettings): number | undefined {
  return tokens && prices && (tokens.input * prices.input + tokens.output * prices.output) / 1e6;
}
