import { TddError } from '../../system/errors.ts';

export interface Questions {
  /** False where nobody is asked, and every answer is the suggested one. */
  readonly asked: boolean;
  confirm(message: string, suggested: boolean): Promise<boolean>;
  text(message: string, placeholder: string): Promise<string>;
  /** All are suggested. `labels` maps each choice to its words. */
  pick<T extends string>(message: string, labels: Record<T, string>): Promise<T[]>;
}

/** With `yes`, or with no terminal, nothing waits for input. */
export async function openQuestions(yes: boolean): Promise<Questions> {
  if (yes || !process.stdin.isTTY || !process.stdout.isTTY) {
    return {
      asked: false,
      confirm: async (_, suggested) => suggested,
      text: async () => '',
      pick: async (_, labels) => keysOf(labels),
    };
  }
  const prompts = await import('@clack/prompts');
  const answered = async <T>(question: Promise<T>): Promise<Exclude<T, symbol>> => {
    const answer = await question;
    if (prompts.isCancel(answer)) throw new TddError('Cancelled, and nothing was changed.', 'Run `tdd init` again.');
    return answer as Exclude<T, symbol>;
  };
  return {
    asked: true,
    confirm: (message, initialValue) => answered(prompts.confirm({ message, initialValue })),
    text: async (message, placeholder) => (await answered(prompts.text({ message, placeholder }))).trim(),
    async pick(message, labels) {
      const all = keysOf(labels);
      const options = all.map((value) => ({ value, label: labels[value] }));
      const picked = await answered(
        prompts.multiselect<string>({ message, options, initialValues: all, required: false }),
      );
      return all.filter((choice) => picked.includes(choice));
    },
  };
}

function keysOf<T extends string>(labels: Record<T, string>): T[] {
  return Object.keys(labels) as T[];
}
