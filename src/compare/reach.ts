import { contains } from '../syntax/spans.ts';
import type { Span } from '../syntax/types.ts';
import { type Change, type Definition, definitionsIn, names, usersOf } from './change.ts';
import { firstMarks, type Version } from './runs.ts';
import type { SourceFile } from './source.ts';
import { withUsers } from './targets.ts';

/** The text of one version that some calls went through. */
export class Reach {
  private readonly entered = new Map<SourceFile, boolean[]>();

  constructor(sources: readonly SourceFile[], marks: ReadonlySet<number>) {
    const firsts = firstMarks(sources);
    sources.forEach((source, at) => {
      const first = firsts[at] ?? 0;
      this.entered.set(
        source,
        source.regions.map((_, index) => marks.has(first + index)),
      );
    });
  }

  /** Sorted spans. A region counts without the regions inside it that were not entered. */
  spansIn(source: SourceFile): Span[] {
    const ran = new Uint8Array(source.text.length + 1);
    source.regions.forEach(({ span }, index) => ran.fill(Number(this.entered.get(source)?.[index]), ...span));
    const spans: Span[] = [];
    for (let start = ran.indexOf(1); start >= 0;) {
      const end = ran.indexOf(0, start);
      spans.push([start, end]);
      start = ran.indexOf(1, end);
    }
    return spans;
  }

  /** Code ran in the definition. One that holds no code, such as a constant, counts where code that uses it ran. */
  enters(definition: Definition, change: Change): boolean {
    if (definition.declaration.kind === 'function') return this.entersItself(definition);
    const users = [...withUsers(definition, change), ...usersOf([definition], change.after)];
    return users.some((user) => this.entersItself(user));
  }

  /** Code ran that used a definition of the earlier version, or that stands beside it in its class. */
  entersUserOf(deleted: Definition, change: Change): boolean {
    const users = usersOf([deleted], change.after);
    return users.some((user) => this.enters(user, change)) || !users.some((user) => names(user, deleted));
  }

  /** The line of the first statement or branch that was not entered, and that the other version lacks. */
  firstMissedLine({ source, declaration }: Definition, others: readonly Definition[]): number | undefined {
    const isEntered = (index: number): boolean => this.entered.get(source)?.[index] ?? false;
    // Calls may enter only the functions inside it, as with a decorator. It has then run as its file loaded.
    const ranAtLoad = !isEntered(source.regions.findIndex(({ span }) => contains(declaration.span, span)));
    const [, ...inner] = source.signatures.filter(({ span }) => contains(declaration.span, span));
    const isDue = (start: number): boolean =>
      !ranAtLoad || inner.length === 0 || inner.some(({ span }) => span[0] < start && start < span[1]);
    const missed = newRegions({ source, declaration }, others).find(
      ({ index, start }) => !isEntered(index) && isDue(start),
    );
    return missed && source.syntax.source.lineAt(missed.start);
  }

  private entersItself({ source, declaration }: Definition): boolean {
    const entered = this.entered.get(source);
    return source.regions.some(({ span }, index) => entered?.[index] && contains(declaration.span, span));
  }
}

/** A statement or a branch of one version. */
export interface NearbyRegion {
  readonly side: 'before' | 'after';
  readonly mark: number;
  /** The other version lacks it. */
  readonly isChanged: boolean;
}

/** The regions of the changed functions, and of those that name a changed constant. */
export function regionsNearChange(versions: Record<NearbyRegion['side'], Version>, change: Change): NearbyRegion[] {
  const regionsIn = (side: NearbyRegion['side'], definitions: readonly Definition[], others: readonly Definition[]) => {
    const { sources } = versions[side];
    const firsts = firstMarks(sources);
    return definitions.flatMap((definition) => {
      const first = firsts[sources.indexOf(definition.source)] ?? 0;
      const changed = new Set(newRegions(definition, others).map(({ index }) => index));
      return ownTexts(definition).map(({ index }) => ({ side, mark: first + index, isChanged: changed.has(index) }));
    });
  };
  const { edited, outdated } = change;
  const constants = edited.filter(({ declaration }) => declaration.kind === 'constant');
  const users = definitionsIn(change.after).filter((user) => constants.some((constant) => names(user, constant)));
  return [
    ...regionsIn('after', edited, outdated),
    ...regionsIn('before', outdated, edited).filter(({ isChanged }) => isChanged),
    ...regionsIn('after', users, users),
  ];
}

function newRegions(definition: Definition, others: readonly Definition[]): { index: number; start: number }[] {
  const known = new Set(others.flatMap((other) => ownTexts(other).map(({ text }) => text)));
  return ownTexts(definition).filter(({ text }) => !known.has(text));
}

/** For each region of a definition: its text, without layout and without the regions inside it. */
function ownTexts({ source, declaration }: Definition): { index: number; start: number; text: string }[] {
  const regions = source.regions
    .map(({ span }, index) => ({ span, index }))
    .filter(({ span }) => contains(declaration.span, span));
  return regions.map(({ span, index }, at) => {
    let text = '';
    let from = span[0];
    for (const inner of regions.slice(at + 1)) {
      if (inner.span[0] < from || !contains(span, inner.span)) continue;
      text += source.text.slice(from, inner.span[0]);
      from = inner.span[1];
    }
    text += source.text.slice(from, span[1]);
    return { index, start: span[0], text: text.replaceAll(/[\s;,'"]/g, '') };
  });
}
