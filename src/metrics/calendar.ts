import { TddError } from '../system/errors.ts';
import type { Unit } from './types.ts';

const DAY = 24 * 60 * 60 * 1000;
const DAYS_IN = { d: 1, w: 7 } as const;
const MONTHS_IN = { m: 1, y: 12 } as const;

/** The start of the month or ISO week that holds a time. Everything here is in UTC. */
export function startOf(at: number, unit: Unit): number {
  const date = new Date(at);
  const back = unit === 'week' ? (date.getUTCDay() + 6) % 7 : date.getUTCDate() - 1;
  return (Math.floor(at / DAY) - back) * DAY;
}

export function nextStart(start: number, unit: Unit): number {
  return startOf(start + (unit === 'week' ? 7 : 31) * DAY, unit);
}

export function periodName(start: number, unit: Unit): string {
  if (unit === 'month') return dayOf(start).slice(0, 7);
  // A week belongs to the year that holds its Thursday.
  const thursday = start + 3 * DAY;
  const year = new Date(thursday).getUTCFullYear();
  const week = Math.floor((thursday - Date.UTC(year, 0, 1)) / DAY / 7) + 1;
  return `${year}-W${String(week).padStart(2, '0')}`;
}

export function dayOf(at: number): string {
  return new Date(at).toISOString().slice(0, 10);
}

/** The start of a day, if the calendar has it. Months count from 1. */
export function calendarDay(year: number, month: number, day: number): number | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : undefined;
}

/** Reads `--since`: a year, month or day, or a time before `now`. */
export function parseSince(text: string, now: number): number {
  const [, year, month = '1', day = '1'] =
    /^(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?(?:T[\d:.+Z-]+)?$/.exec(text.trim()) ?? [];
  const since = year === undefined ? before(text, now) : calendarDay(Number(year), Number(month), Number(day));
  if (since !== undefined) return since;
  throw new TddError(`--since cannot be "${text}".`, 'Give a date such as 2026-03-01, or a time such as "6 months".');
}

function before(text: string, now: number): number | undefined {
  const span = /^(\d{1,3})[ .]?(d|days?|w|weeks?|m|months?|y|years?)(?:[ .]ago)?$/.exec(text.trim().toLowerCase());
  if (!span) return undefined;
  const [amount, letter] = [Number(span[1]), span[2]?.[0]];
  if (letter === 'd' || letter === 'w') return (Math.floor(now / DAY) - amount * DAYS_IN[letter]) * DAY;
  const today = new Date(now);
  const [year, month] = [today.getUTCFullYear(), today.getUTCMonth() - amount * MONTHS_IN[letter as 'm' | 'y']];
  // The month may be too short for today's date.
  return Math.min(Date.UTC(year, month, today.getUTCDate()), Date.UTC(year, month + 1, 0));
}
