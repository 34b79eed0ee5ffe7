import { type Content, type Html, markup } from '../../report/html/html.ts';
import { pool, SPAN } from '../figures.ts';
import type { Period, Unit } from '../types.ts';
import { countsText } from './wording.ts';

const [WIDTH, HEIGHT] = [1000, 260];
const [LEFT, RIGHT, TOP, BOTTOM] = [68, WIDTH - 24, 40, HEIGHT - 28];
/** Periods with no issues have no ratio. They get a row of their own above the scale. */
const NO_ISSUES_Y = 12;
const MOST_LABELS = 10;

interface Frame {
  /** The middle of a period's column. */
  x(index: number): number;
  y(value: number): number;
  readonly column: number;
}

export function ratioChart(periods: readonly Period[], unit: Unit): Html {
  const pooled = periods.map((_, at) => pool(periods.slice(Math.max(0, at + 1 - SPAN[unit]), at + 1)).ratio);
  const highest = Math.max(1, ...[...pooled, ...periods.map(({ ratio }) => ratio)].map((ratio) => ratio ?? 0));
  return chart('The ratio of features to issues over time', periods, [0, highest], ({ x, y, column }) => {
    const radius = Math.max(2, Math.min(4, column / 3)).toFixed(1);
    const line = pooled.map((ratio, at) =>
      ratio === null ? '' : `${typeof pooled[at - 1] === 'number' ? 'L' : 'M'}${x(at)} ${y(ratio)}`,
    );
    const marks = periods.map(({ ratio, features }, at) =>
      ratio === null
        ? features > 0 && markup`<circle class="green ring" cx="${x(at)}" cy="${NO_ISSUES_Y}" r="${radius}"/>`
        : markup`<circle class="blue dot" cx="${x(at)}" cy="${y(ratio)}" r="${radius}"/>`,
    );
    return markup`<text class="end" x="${LEFT - 8}" y="${NO_ISSUES_Y}">no issues</text><path class="blue stroke" d="${line}"/>${marks}`;
  });
}

/** Features rise from the axis, and issues hang below it. */
export function workChart(periods: readonly Period[]): Html {
  const most = (key: 'features' | 'issues'): number => Math.max(1, ...periods.map((period) => period[key]));
  return chart('Features and issues over time', periods, [-most('issues'), most('features')], ({ x, y, column }) => {
    const width = Math.min(column * 0.75, 48).toFixed(1);
    return periods.map(({ features, issues, escapedIssues }, at) => {
      const bar = (tone: string, from: number, to: number): Content =>
        from !== to && markup`<path class="${tone} bar" stroke-width="${width}" d="M${x(at)} ${y(from)}V${y(to)}"/>`;
      return [bar('green', 0, features), bar('red', 0, -escapedIssues), bar('amber', -escapedIssues, -issues)];
    });
  });
}

function chart(
  label: string,
  periods: readonly Period[],
  range: [number, number],
  draw: (frame: Frame) => Content,
): Html {
  const ticks = ticksOf(...range);
  const [low = 0, high = 1] = [ticks[0], ticks.at(-1)];
  const column = (RIGHT - LEFT) / periods.length;
  const x = (index: number): number => round(LEFT + (index + 0.5) * column);
  const y = (value: number): number => round(BOTTOM - ((value - low) / (high - low)) * (BOTTOM - TOP));
  const grid = ticks.map(
    (tick) =>
      markup`<path class="grid" d="M${LEFT} ${y(tick)}H${RIGHT}"/><text class="end" x="${LEFT - 8}" y="${y(tick)}">${Math.abs(tick)}</text>`,
  );
  const labels = labelsOf(periods).map(([at, text]) => markup`<text x="${x(at)}" y="${BOTTOM + 18}">${text}</text>`);
  const tips = periods.map(
    (period, at) =>
      markup`<rect x="${round(LEFT + at * column)}" width="${round(column)}" height="${BOTTOM}"><title>${period.period}: ${countsText(period)}</title></rect>`,
  );
  return markup`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${label}">${grid}${labels}${draw({ x, y, column })}${tips}</svg>`;
}

/** A few whole, round numbers that take in the range, and zero. */
function ticksOf(low: number, high: number): number[] {
  const rough = Math.max(1, (high - low) / 5);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

/** Years for a long history, else the names of periods. */
function labelsOf(periods: readonly Period[]): [index: number, text: string][] {
  const names = periods.map(({ period }, at): [number, string] => [at, period]);
  const years = names
    .filter(([, name]) => /-W?01$/.test(name))
    .map(([at, name]): [number, string] => [at, name.slice(0, 4)]);
  const labels = years.length >= 3 ? years : names;
  return labels.filter((_, at) => at % Math.ceil(labels.length / MOST_LABELS) === 0);
}

function round(value: number): number {
  return Math.round(value * 10) / 10;
}
