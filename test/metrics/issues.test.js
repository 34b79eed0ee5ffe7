import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseIssueList, readIssueList } from '../../src/metrics/issues/list.ts';
import { TddError } from '../../src/system/errors.ts';
import { ROOT } from '../support/repo.js';

const EXPORTS = path.join(ROOT, 'fixtures/issues');
const minute = (at) => new Date(at).toISOString().slice(0, 16);
const days = (text, order) => parseIssueList(text, 'bugs', order).map((at) => minute(at).slice(0, 10));

describe('an issue list', () => {
  it.each(fs.readdirSync(EXPORTS))('is read from %s', async (file) => {
    const times = await readIssueList(path.join(EXPORTS, file));
    expect(times.map(minute)).toEqual(['2026-01-20T09:15', '2026-02-03T23:30', '2026-02-28T12:00']);
  });

  it.each([
    ['semicolons, a title and empty rows', 'Bugs, by date\r\n\r\nId; CREATED AT \r\n1;2026-02-03\r\n;\r\n'],
    ['tabs', 'id\tDate\n1\t3 February 2026\n'],
    ['one column', 'opened\n"Feb 3rd, 2026"\n'],
    ['a repeated header', 'id,created\nid,created\n1,2026/2/3\n'],
    ['a document on each line', '{"created_at":"2026-02-03","pull_request":{}}\n{"created_at":"2026-02-03"}\n'],
  ])('may have %s', (_, text) => expect(days(text)).toEqual(['2026-02-03']));

  it('may be empty', () => expect([days('[]'), days('id,created\n')]).toEqual([[], []]));

  it('takes the order of day and month from the other dates, or from the option', () => {
    expect(days('date\n03/02/2026\n25/02/2026')).toEqual(['2026-02-03', '2026-02-25']);
    expect(days('date\n03/02/2026\n02/25/2026')).toEqual(['2026-03-02', '2026-02-25']);
    expect(days('date\n03/02/26', 'dmy')).toEqual(['2026-02-03']);
  });

  it.each([
    ['date\n2026-01-01\n03/02/2026', 'bugs, line 3: "03/02/2026" may have the day or the month first.'],
    ['date\n25/02/2026\n02/26/2026', 'bugs, line 3: "02/26/2026" is not a date in the order dmy.'],
    ['date\n2026-02-30', 'bugs, line 2: "2026-02-30" is not a date.'],
    ['id,date\n1,', 'bugs, line 2 has no date.'],
    ['title,date\na,2026-01-01,2026-02-02', 'bugs, line 2 has more cells than the header.'],
    ['id,closed\n1,2026-01-01', 'bugs has no column that says when an issue was opened.'],
    ['date,title\n2026-01-01,"a', 'bugs is not valid CSV.'],
    ['{"message":"Bad credentials"}', 'bugs, issue 1 does not say when it was opened.'],
    ['[{"created":', 'bugs is not valid JSON.'],
    ['\n', 'bugs is empty.'],
  ])('refuses %j and says why', (text, message) => expect(() => days(text)).toThrow(message));

  it('reads back any time in the forms that JavaScript writes', () => {
    const dates = fc.date({ min: new Date('1971-01-01'), max: new Date('2098-01-01'), noInvalidDate: true });
    const forms = fc.constantFrom('toISOString', 'toUTCString', 'toString');
    fc.assert(
      fc.property(dates, forms, (date, form) => {
        expect(parseIssueList(`created\n"${date[form]()}"`, 'bugs').map(minute)).toEqual([minute(date)]);
      }),
      { seed: 1 },
    );
  });

  it('gives any other text dates or an error with a remedy', () => {
    const parts = fc.constantFrom('date', ',', ';', '"', '\n', '[', '{', '}', ']', ':', '1', '2026-01-02', 'null', ' ');
    fc.assert(
      fc.property(fc.array(parts), (pieces) => {
        try {
          return parseIssueList(pieces.join(''), 'bugs').every(Number.isFinite);
        } catch (error) {
          return error instanceof TddError;
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
