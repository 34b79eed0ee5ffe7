import { inspect } from 'node:util';
import { TddError } from '../../system/errors.ts';

/** Each takes one value and gives one. Both travel by structured clone, so sets and maps are fine. */
export type Methods<Api> = { [Name in keyof Api]: (input: never) => unknown };

export interface Call {
  readonly method: string;
  readonly input: unknown;
}

export type Reply =
  | { readonly tddReply: 'value'; readonly value: unknown }
  | { readonly tddReply: 'refusal'; readonly message: string; readonly remedy: string; readonly output?: string }
  | { readonly tddReply: 'crash'; readonly stack: string };

/** The child's side of `startHost`. A `TddError` reaches the caller as it is; any other error is a crash. */
export function serve<Api extends Methods<Api>>(api: Api): void {
  const send = process.send?.bind(process);
  if (!send) throw new Error('this file is started by tdd, with a message channel');
  // Code under test must not take this process for a worker, nor write to the channel.
  process.send = undefined;
  process.on('message', async ({ method, input }: Call) => {
    try {
      send({ tddReply: 'value', value: await api[method as keyof Api](input as never) } satisfies Reply);
    } catch (error) {
      send(describe(error));
    }
  });
}

function describe(error: unknown): Reply {
  if (!(error instanceof TddError)) return { tddReply: 'crash', stack: inspect(error) };
  return { tddReply: 'refusal', message: error.message, remedy: error.remedy, output: error.output };
}
