import kleur from 'kleur';
import { createLogUpdate } from 'log-update';
import { canAnimate, SPINNER } from '../../system/progress.ts';
import { plain } from '../../system/terminal.ts';
import type { LoopEvent } from '../events.ts';
import type { State, Step } from '../state.ts';
import { describeEvent } from './wording.ts';

const TONES = { good: kleur.green, bad: kleur.yellow, red: kleur.red, plain: (text: string) => text };
const WHOLE_RUN = '';
const ENDS_OF_WORK: readonly LoopEvent['event'][] = ['agent_turn', 'step_done', 'step_escalated', 'step_paused'];

/** A line for each event on standard output. On a terminal, a live row for each step stays below them. */
export class View {
  private readonly json: boolean;
  private readonly board = canAnimate() ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
  private readonly timer = this.board && setInterval(() => this.draw(), 120).unref();
  /** By step: the turns that are under way. A step with none is being judged. */
  private readonly busy = new Map<string, { turns: string[]; since: number }>();
  /** Lines that wait while a person is asked. */
  private held: string[] | undefined;
  private state: State | undefined;

  constructor(json: boolean) {
    this.json = json;
  }

  show(event: LoopEvent, state: State): void {
    this.track(event, state);
    if (this.json) return this.print(JSON.stringify(event));
    const line = describeEvent(event, state);
    if (!line) return;
    const label = event.step === undefined ? '' : `${event.step.padEnd(widthOf(state))}  `;
    const text = plain(line.text).replaceAll('\n', `\n${' '.repeat(label.length)}`);
    this.print(kleur.bold(label) + TONES[line.tone](text));
  }

  /** Leaves the terminal to `work`. */
  async aside<T>(work: () => Promise<T>): Promise<T> {
    const held: string[] = [];
    this.board?.clear();
    this.held = held;
    try {
      return await work();
    } finally {
      this.held = undefined;
      for (const line of held) this.print(line);
    }
  }

  close(): void {
    clearInterval(this.timer);
    this.board?.clear();
  }

  private track(event: LoopEvent, state: State): void {
    const key = event.step ?? WHOLE_RUN;
    this.state = event.event === 'run_finished' || event.event === 'commit_seen' ? undefined : state;
    const { turns = [] } = this.busy.get(key) ?? {};
    if (event.event === 'agent_started') {
      this.busy.set(key, { turns: [...turns, nameOfTurn(event)], since: Date.now() });
    } else if (event.event === 'agent_turn' && key !== WHOLE_RUN) {
      this.busy.set(key, { turns: turns.filter((turn) => turn !== nameOfTurn(event)), since: Date.now() });
    } else if (ENDS_OF_WORK.includes(event.event)) {
      this.busy.delete(key);
    }
  }

  private print(line: string): void {
    if (this.held) return void this.held.push(line);
    this.board?.clear();
    console.log(line);
  }

  private draw(): void {
    const { state } = this;
    if (!state || this.held) return;
    const row = (key: string, words: string): string => {
      const busy = this.busy.get(key);
      if (!busy) return kleur.dim(`  ${words}`);
      const frame = SPINNER[Math.floor(Date.now() / 120) % SPINNER.length] ?? '';
      const seconds = Math.round((Date.now() - busy.since) / 1000);
      return `${kleur.cyan(frame)} ${words}${busy.turns.join('; ') || 'judging'}  ${kleur.dim(`${seconds} s`)}`;
    };
    const ofStep = ({ id, status }: Step): string => row(id, `${id.padEnd(widthOf(state))}  ${status.padEnd(12)}`);
    const room = Math.max(3, (process.stderr.rows || 24) - 4);
    const shown = state.steps.length > room ? state.steps.filter(({ id }) => this.busy.has(id)) : state.steps;
    this.board?.(['', ...(this.busy.has(WHOLE_RUN) ? [row(WHOLE_RUN, '')] : []), ...shown.map(ofStep)].join('\n'));
  }
}

function nameOfTurn({ role, attempt }: { role: string; attempt: number }): string {
  return `${role}, attempt ${attempt}`;
}

function widthOf({ steps }: State): number {
  return Math.max(0, ...steps.map(({ id }) => id.length));
}
