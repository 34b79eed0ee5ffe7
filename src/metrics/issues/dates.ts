import { TddError } from '../../system/errors.ts';
import { calendarDay } from '../calendar.ts';

export type DateOrder = 'dmy' | 'mdy';

/** A date as it was written, and where. */
export interface DateText {
  readonly text: string;
  readonly place: string;
}

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME =
  /(?:(?<=\d)t|,? (?:at )?)(\d\d?):(\d\d)(?::\d\d(?:[.,]\d+)?)? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)? ?(?:([+-])(\d\d):?(\d\d)?)?(?: \(.*\))?$/;
const YEARS = { first: 1970, last: 2099 };

/**
 * Each date in milliseconds. A time with no zone is taken as UTC. Whether 03/04/2026 is in March or April is settled by
 * `order`, or else by the other dates; it is never guessed.
 */
export function readDates(dates: readonly DateText[], order: DateOrder | undefined): number[] {
  const readings = dates.map((date) => ({ ...date, dmy: readDate(date.text, 'dmy'), mdy: readDate(date.text, 'mdy') }));
  const telling = readings.find(({ dmy, mdy }) => (dmy === undefined) !== (mdy === undefined));
  const chosen = order ?? (telling && (telling.dmy === undefined ? 'mdy' : 'dmy'));
  return readings.map(({ text, place, ...read }) => {
    const at = read[chosen ?? 'dmy'];
    if (at === undefined) {
      const reading = chosen && (read.dmy ?? read.mdy) !== undefined ? ` in the order ${chosen}` : '';
      throw new TddError(
        text.trim() === '' ? `${place} has no date.` : `${place}: "${text}" is not a date${reading}.`,
        'Write its date as 2026-03-31, or remove it if it is not an issue.',
      );
    }
    if (chosen !== undefined || read.dmy === read.mdy) return at;
    throw new TddError(
      `${place}: "${text}" may have the day or the month first.`,
      'Say which with --date-order dmy or --date-order mdy.',
    );
  });
}

function readDate(written: string, order: DateOrder): number | undefined {
  const text = written.trim().toLowerCase().replaceAll(/\s+/g, ' ').replace(WEEKDAY, '');
  const time = TIME.exec(text);
  const day = readDay(text.slice(0, time?.index), order);
  if (day === undefined || !time) return day;
  const [, hours, minutes, half, sign = '+', zoneHours = 0, zoneMinutes = 0] = time;
  const hour = half ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  const offset = Number(`${sign}1`) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return hour < 24 && Number(minutes) < 60 ? day + (hour * 60 + Number(minutes) - offset) * 60_000 : undefined;
}

function readDay(text: string, order: DateOrder): number | undefined {
  const words = text
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3')
    .replace(/(?<=\d)(?:st|nd|rd|th)\b/, '')
    .split(/[ ,./-]+/);
  const [a = '', b = '', c = ''] = words;
  if (words.length !== 3) return undefined;
  const dayFirst = monthNamed(b) > 0 || (monthNamed(a) === 0 && order === 'dmy');
  const yearFirst = /^\d{4}$/.test(a);
  const [year, earlier, later] = yearFirst ? [a, b, c] : [c, a, b];
  const [month, day] = dayFirst && !yearFirst ? [later, earlier] : [earlier, later];
  if (!/^(\d\d){1,2}$/.test(year) || !/^\d\d?$/.test(day)) return undefined;
  const fullYear = Number(year.padStart(4, '20'));
  if (fullYear < YEARS.first || fullYear > YEARS.last) return undefined;
  return calendarDay(fullYear, monthNamed(month) || Number(month), Number(day));
}

/** From 1. Zero for any other word. */
function monthNamed(word: string): number {
  return word.length < 3 ? 0 : MONTHS.findIndex((name) => name.startsWith(word)) + 1;
}
