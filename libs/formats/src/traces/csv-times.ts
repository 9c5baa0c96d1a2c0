import { InputError } from '@roadweave/core';
import { median } from '@roadweave/geom';
import { excerpt } from '../text/excerpt.js';
import { type DateOrder, parseDateTime, possibleDateOrders } from '../text/parse-date-time.js';
import { parseDecimal } from '../text/parse-decimal.js';
import {
  cellAt,
  type Columns,
  LONG_SAMPLE_ROWS,
  ROUNDED_BY_SPREADSHEET,
  SHORT_SAMPLE_ROWS,
} from './csv-columns.js';
import type { CsvTable } from './csv-table.js';
import type { TraceFile } from './trace-file.js';

/** As seconds this is the year 5138 and as milliseconds 1973, so a number's size tells its unit. */
const MAX_SECONDS = 1e11;
/** Smaller numbers are no Unix time after 1973. */
const MIN_UNIX_SECONDS = 1e8;
const SECONDS_PER_DAY = 86_400;
const SPREADSHEET_DAY_OF_1970 = 25_569;
/** As seconds this step would be 200 fixes a second; as days it is seven minutes. */
const MAX_SPREADSHEET_STEP = 0.005;
const COMPACT_DATE_TIME = /^\s*(19|20)\d\d[01]\d[0-3]\d(\d{4}|\d{6}([.,]\d+)?)\s*$/;

/** Reads the time of each row of a table, in the form that the table's first rows show. */
export class RowTimes {
  private dateOrder?: DateOrder;
  /** Only where times are numbers. */
  private unit?: 'by-size' | 'milliseconds' | 'spreadsheet-days';

  private constructor(
    private readonly file: TraceFile,
    private readonly timeColumn: number,
    /** Only where the time column holds a time of day; else -1. */
    private readonly dateColumn: number,
  ) {}

  static async of(file: TraceFile, table: CsvTable, columns: Columns): Promise<RowTimes> {
    const rows = await table.sample(SHORT_SAMPLE_ROWS);
    const times = new RowTimes(file, ...chooseColumns(table.header, rows, columns));
    const texts = rows.map((row) => times.textOf(row)).filter((text) => text.trim() !== '');
    times.unit = unitOf(texts, cellAt(table.header, times.timeColumn));
    if (texts.some((text) => possibleDateOrders(text).length > 0)) {
      times.dateOrder = provenDateOrder(
        (await table.sample(LONG_SAMPLE_ROWS)).map((row) => times.textOf(row)),
      );
    }
    return times;
  }

  /** Unix seconds, or `NaN`. */
  secondsOf(row: string[], line: number): number {
    const text = this.textOf(row);
    if (text === '') return NaN;
    const seconds = this.unit ? this.toSeconds(parseDecimal(text)) : NaN;
    return Number.isNaN(seconds) ? this.parseDate(text, line) : seconds;
  }

  private textOf(row: string[]): string {
    const time = cellAt(row, this.timeColumn);
    if (this.dateColumn < 0 || time.trim() === '') return time;
    // Spreadsheets add a midnight to plain dates.
    return `${cellAt(row, this.dateColumn).replace(/[T ]0?0:00.*/, '')} ${time}`;
  }

  private toSeconds(value: number): number {
    if (this.unit === 'spreadsheet-days') {
      value = Math.round((value - SPREADSHEET_DAY_OF_1970) * SECONDS_PER_DAY * 1000) / 1000;
    } else if (this.unit === 'milliseconds') {
      value /= 1000;
    }
    // Milliseconds, microseconds, nanoseconds.
    for (let step = 0; step < 3 && value >= MAX_SECONDS; step++) value /= 1000;
    return Math.abs(value) < MAX_SECONDS ? value : NaN;
  }

  private parseDate(text: string, line: number): number {
    const seconds = parseDateTime(text, this.dateOrder);
    if (!Number.isNaN(seconds)) return seconds;
    if (!this.dateOrder && possibleDateOrders(text).length === 2) {
      throw new InputError(
        `cannot tell the day from the month in ${excerpt(text)}; write dates year first, as in 2024-01-31`,
        { file: this.file.path, place: `line ${line}` },
      );
    }
    this.file.noteUnreadTime(text, line);
    return NaN;
  }
}

/** Picks the column with the whole time, or those with the time of day and the date. -1 is none. */
function chooseColumns(header: string[], rows: string[][], named: Columns): [time: number, date: number] {
  const holds = (column: number, test: (cell: string) => boolean): boolean =>
    rows.some((row) => test(cellAt(row, column)));
  const find = (test: (cell: string) => boolean, namePattern = /^/): number =>
    header.findIndex((name, column) => namePattern.test(name) && holds(column, test));

  // Under a name that we do not know, the values still give a column away.
  const time =
    [
      named.time,
      holds(named.date, isDateWithClock) ? named.date : find(isDateWithClock),
      find(isUnixTime, /time|stamp|epoch|[_ ]at$/i),
      named.date >= 0 ? find(isClock) : -1,
    ].find((column) => column >= 0) ?? named.date;
  if (time === named.date || holds(time, isDateWithClock) || holds(time, isUnixTime)) return [time, -1];
  if (holds(time, isClock)) return [time, named.date >= 0 ? named.date : find(isDate)];
  return holds(named.date, isDateWithClock) ? [named.date, -1] : [time, named.date];
}

function isUnixTime(cell: string): boolean {
  return parseDecimal(cell) >= MIN_UNIX_SECONDS;
}

function isDate(cell: string): boolean {
  return !Number.isNaN(parseDateTime(cell, possibleDateOrders(cell).at(0)));
}

function isClock(cell: string): boolean {
  return /\d:\d\d/.test(cell);
}

function isDateWithClock(cell: string): boolean {
  return /\d(:\d\d|T\d{4})/.test(cell) && isDate(cell);
}

function unitOf(texts: string[], columnName: string): RowTimes['unit'] {
  const numberTexts = texts.filter((text) => !Number.isNaN(parseDecimal(text)));
  // A stray number among dates is a fault, not a time in 1970.
  if (2 * numberTexts.length < texts.length) return undefined;
  if (numberTexts.length === 0) return 'by-size';
  if (numberTexts.every((text) => COMPACT_DATE_TIME.test(text) || ROUNDED_BY_SPREADSHEET.test(text))) {
    return undefined;
  }
  const values = numberTexts.map(parseDecimal).sort((a, b) => a - b);
  const typical = median(values);
  if (typical < MIN_UNIX_SECONDS && /([^a-z]ms|Ms|[mM]illis\w*)\W*$/.test(columnName)) return 'milliseconds';
  const steps = values.map((value, at) => value - values[at - 1]).filter((step) => step > 0);
  const isInDays =
    typical > SPREADSHEET_DAY_OF_1970 && typical < 80_000 && median(steps) < MAX_SPREADSHEET_STEP;
  return isInDays ? 'spreadsheet-days' : 'by-size';
}

/** The order that some dates need, provided that none needs the other. */
function provenDateOrder(texts: string[]): DateOrder | undefined {
  const needed = new Set(
    texts.map(possibleDateOrders).flatMap((orders) => (orders.length === 1 ? orders : [])),
  );
  return needed.size === 1 ? [...needed][0] : undefined;
}
