import { parse } from 'csv-parse/sync';
import { TddError } from '../../system/errors.ts';
import type { DateText } from './dates.ts';
import { FIELD_REMEDY, findDateField } from './fields.ts';

const DELIMITERS = [',', ';', '\t', '|'];
/** A title may stand above the header. */
const HEADER_ROWS = 20;

interface Row {
  record: string[];
  info: { lines: number };
}

/** The creation date of each row. */
export function csvDates(text: string, file: string): DateText[] {
  const isHeader = ({ record }: Row): boolean => findDateField(record) >= 0;
  const headers = DELIMITERS.flatMap((delimiter) => {
    const header = rowsOf(text, file, delimiter, HEADER_ROWS).find(isHeader);
    return header ? [{ delimiter, ...header }] : [];
  });
  const [header] = headers.sort((a, b) => a.info.lines - b.info.lines || b.record.length - a.record.length);
  if (!header) throw new TddError(`${file} has no column that says when an issue was opened.`, FIELD_REMEDY);

  const column = findDateField(header.record);
  const rows = rowsOf(text, file, header.delimiter).filter(
    // Exports that were joined repeat their header.
    ({ record, info }) => info.lines > header.info.lines && record[column] !== header.record[column],
  );
  return rows.map(({ record, info }) => {
    const place = `${file}, line ${info.lines}`;
    if (record.slice(header.record.length).every((cell) => cell.trim() === '')) {
      return { text: record[column] ?? '', place };
    }
    throw new TddError(`${place} has more cells than the header.`, `Quote each cell that holds "${header.delimiter}".`);
  });
}

/** With `to`, only the first rows, as far as they can be read. */
function rowsOf(text: string, file: string, delimiter: string, to?: number): Row[] {
  try {
    return parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      info: true,
      ltrim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_records_with_empty_values: true,
      ...(to !== undefined && { to, skip_records_with_error: true }),
    }) as unknown as Row[];
  } catch (error) {
    throw new TddError(`${file} is not valid CSV.`, 'Export it again, or correct that line.', (error as Error).message);
  }
}
