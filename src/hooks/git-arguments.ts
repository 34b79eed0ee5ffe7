const SWITCHES = /^-([aeinopqsvz]*)(.*)$/s;
const TAKES_VALUE =
  /^--(message|file|reuse-message|reedit-message|fixup|squash|author|date|template|cleanup|trailer|pathspec-from-file)$/;

/** The options among the arguments of `git commit`, without their values and the paths. `-an` gives `-a` and `-n`. */
export function commitOptions(args: readonly string[]): string[] {
  const options: string[] = [];
  const rest = [...args];
  for (let word = rest.shift(); word !== undefined && word !== '--'; word = rest.shift()) {
    if (word.startsWith('--')) {
      options.push(word);
      if (TAKES_VALUE.test(word)) rest.shift();
    } else {
      const [, switches = '', last = ''] = SWITCHES.exec(word) ?? [];
      options.push(...switches.split('').map((letter) => `-${letter}`));
      if (['m', 'F', 'C', 'c', 't'].includes(last)) rest.shift();
    }
  }
  return options;
}
