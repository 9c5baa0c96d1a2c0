import { parseDateTime, possibleDateOrders } from '../text/parse-date-time.js';
import { parseDecimal } from '../text/parse-decimal.js';
import type { TraceFile } from '../traces/trace-file.js';
import type { Columns, GivenColumns } from './columns.js';
import { cellAt, SHORT_SAMPLE_ROWS, type Table } from './table.js';
import { MIN_UNIX_SECONDS, TimeCells } from './time-cells.js';

/** The date has a column only where the time's holds a time of day. */
type TimeColumns = Pick<Columns, 'time' | 'date'>;

/** Reads the time of each row of a table, from one column or two. */
export class RowTimes {
  private constructor(
    readonly columns: TimeColumns,
    private readonly cells: TimeCells,
  ) {}

  static async of(file: TraceFile, table: Table, named: Columns): Promise<RowTimes> {
    const columns = chooseColumns(
      table.header,
      await table.sample(SHORT_SAMPLE_ROWS),
      named,
      file.options.columns,
    );
    const sample = async (rowCount: number): Promise<string[]> =>
      (await table.sample(rowCount)).map((row) => textOf(row, columns));
    return new RowTimes(columns, await TimeCells.of(file, cellAt(table.header, columns.time), sample));
  }

  /** Unix seconds, or `NaN`. */
  secondsOf(row: string[]): number {
    return this.cells.secondsOf(textOf(row, this.columns));
  }

  /** Notes why a row has no time. */
  explain(row: string[], place: number): void {
    this.cells.explain(textOf(row, this.columns), place);
  }
}

function textOf(row: string[], columns: TimeColumns): string {
  const time = cellAt(row, columns.time);
  if (columns.date < 0 || time.trim() === '') return time;
  // Spreadsheets add a midnight to plain dates, and drop the zero from a time such as 081500.
  return `${cellAt(row, columns.date)
    .replace(/[T ]0?0:00.*/, '')
    .trim()} ${/^\d{5}$/.test(time) ? '0' : ''}${time.trim()}`;
}

function chooseColumns(
  header: string[],
  rows: string[][],
  named: Columns,
  given: GivenColumns = {},
): TimeColumns {
  if (given.time === '') return { time: -1, date: -1 };
  const holds = (column: number, test: (cell: string) => boolean): boolean =>
    rows.some((row) => test(cellAt(row, column)));
  const find = (test: (cell: string) => boolean, namePattern = /^/): number =>
    header.findIndex((name, column) => namePattern.test(name) && holds(column, test));

  // Under a name that we do not know, the values still give a column away.
  const date = named.date >= 0 || given.date === '' ? named.date : find(isDateAlone);
  const time =
    [
      named.time,
      holds(named.date, isDateWithClock) ? named.date : find(isDateWithClock, /start|begin|depart/i),
      find(isDateWithClock),
      find(isUnixTime, /time|stamp|epoch|start|[_ ]at$/i),
      date >= 0 ? find(isClock) : -1,
    ].find((column) => column >= 0) ?? named.date;
  if (time === named.date || holds(time, isDateWithClock) || holds(time, isUnixTime)) {
    return { time, date: -1 };
  }
  if (holds(time, isClock)) return { time, date: date >= 0 ? date : find(isDate) };
  return holds(named.date, isDateWithClock) && !given.time
    ? { time: named.date, date: -1 }
    : { time, date: named.date };
}

function isUnixTime(cell: string): boolean {
  return parseDecimal(cell) >= MIN_UNIX_SECONDS;
}

function isDate(cell: string): boolean {
  return !Number.isNaN(parseDateTime(cell, possibleDateOrders(cell).at(0)));
}

function isClock(cell: string): boolean {
  return /^\s*\d\d?:\d\d/.test(cell);
}

function isDateWithClock(cell: string): boolean {
  return /\d(:\d\d|T\d{4})/.test(cell) && isDate(cell);
}

function isDateAlone(cell: string): boolean {
  return /[-/. ]/.test(cell) && !cell.includes(':') && isDate(cell);
}
