/** These wait for a person, or say where results go, which is for tdd to say. */
const DROPPED =
  /^(-[ux]|--(ui.*|headed|debug|list|reporter|output|update-snapshots|max-failures|last-failed|only-changed))$/;
const WITH_VALUE =
  /^(-[cgGj]|--(browser|config|global-timeout|grep|grep-invert|max-failures|output|project|repeat-each|reporter|retries|shard|timeout|trace|tsconfig|ui-host|ui-port|workers))$/;

export interface Arguments {
  readonly flags: readonly string[];
  /** Regular expressions, of which a test file's path must match one. */
  readonly filters: readonly string[];
}

/** Sorts what a script passes to `playwright test`. */
export function readArguments(args: readonly string[]): Arguments {
  const flags: string[] = [];
  const filters: string[] = [];
  let owner: string | undefined;
  for (const arg of args) {
    if (arg.startsWith('-')) {
      if (!DROPPED.test(arg.replace(/=.*/s, ''))) flags.push(arg);
      owner = WITH_VALUE.test(arg) ? arg : undefined;
    } else if (owner === undefined) filters.push(arg);
    else {
      if (!DROPPED.test(owner)) flags.push(arg);
      // Only this flag takes several values.
      if (owner !== '--project') owner = undefined;
    }
  }
  return { flags, filters };
}
