import { expect, it } from 'vitest';
import { dayOf, parseSince, periodName, startOf } from '../../src/metrics/calendar.ts';

it.each([
  ['2021-01-03T23:59:59Z', '2020-W53'],
  ['2021-01-04T00:00:00Z', '2021-W01'],
  ['2024-12-30T12:00:00Z', '2025-W01'],
])('puts %s in the week %s', (time, name) => expect(periodName(startOf(Date.parse(time), 'week'), 'week')).toBe(name));

it.each([
  ['2026-02', '2026-02-01'],
  ['2026-02-10', '2026-02-10'],
  ['2w', '2026-03-17'],
  ['1 month ago', '2026-02-28'],
  ['2 Years', '2024-03-31'],
])('reads --since %s as %s', (text, day) => expect(dayOf(parseSince(text, Date.parse('2026-03-31T10:00Z')))).toBe(day));

it.each(['2026-02-30', '03/04/2026', 'soon'])('refuses --since %s', (text) => {
  expect(() => parseSince(text, 0)).toThrow(`--since cannot be "${text}".`);
});
