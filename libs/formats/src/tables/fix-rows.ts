import { isInDegrees } from '../text/degrees.js';
import { parseDecimal } from '../text/parse-decimal.js';
import { Fix } from '../traces/fix.js';
import type { TraceFile } from '../traces/trace-file.js';
import type { Columns } from './columns.js';
import { NoteRows } from './note-rows.js';
import type { RowReader } from './read-table.js';
import type { RowPositions } from './row-positions.js';
import { RowTimes } from './row-times.js';
import { RowTraces } from './row-traces.js';
import { settleIdColumns, warnOfUnusedId } from './settle-ids.js';
import { cellAt, type RowBatch, SHORT_SAMPLE_ROWS, type Table } from './table.js';

/** Reads a table with a row for each fix. */
export class FixRows implements RowReader {
  private readonly fix = new Fix();
  private readonly traces: RowTraces;
  private readonly notes: NoteRows;

  private constructor(
    private readonly file: TraceFile,
    private readonly table: Table,
    readonly columns: Columns,
    private readonly positions: RowPositions,
    private readonly times: RowTimes,
    /** The most cells that a sound row has, where that is more than the header's. */
    private readonly usualWidth: number,
  ) {
    this.traces = new RowTraces(file, columns);
    this.notes = new NoteRows(file, table, columns, this.traces);
  }

  static async of(file: TraceFile, table: Table, named: Columns, positions: RowPositions): Promise<FixRows> {
    const times = await RowTimes.of(file, table, named);
    const columns = { ...(await settleIdColumns(table, named, positions)), ...times.columns, times: -1 };
    await warnOfUnusedId(file, table, columns);
    return new FixRows(file, table, columns, positions, times, await usualWidthOf(file, table, columns));
  }

  read({ rows, places }: RowBatch, othersOf?: (row: string[]) => string): void {
    const { file, fix, columns, positions, times } = this;
    const hasMeasures = columns.accuracy >= 0 || columns.heading >= 0 || columns.speed >= 0;
    const width = Math.max(this.usualWidth, this.table.header.length);
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const place = places[index];
      if (!positions.read(row, fix)) {
        file.leaveOut('a line or an area among the points', place);
        continue;
      }
      fix.time = times.secondsOf(row);
      const lacksTime = Number.isNaN(fix.time);
      if (!isInDegrees(fix.lon, fix.lat) || (lacksTime && columns.time >= 0)) {
        if (this.notes.leaveOut(row, fix, place)) continue;
        if (lacksTime) times.explain(row, place);
      }
      if (hasMeasures) {
        fix.accuracy = parseDecimal(cellAt(row, columns.accuracy));
        fix.heading = parseDecimal(cellAt(row, columns.heading));
        fix.speed = parseDecimal(cellAt(row, columns.speed));
      }
      if (othersOf) fix.others = othersOf(row);
      const fault = row.length > width ? this.explainSurplusCells(row, width) : undefined;
      file.add(this.traces.pieceOf(row, place), fix, place, fault);
    }
  }

  /** An unquoted separator inside a cell shifts the cells after it, so the position may be some other value. */
  private explainSurplusCells(row: string[], width: number): string | undefined {
    if (!hasCellsBeyond(row, width)) return undefined;
    return `the row has ${row.length} cells but the header ${this.table.header.length}; a cell that holds the separator needs quotes`;
  }
}

function hasCellsBeyond(row: string[], width: number): boolean {
  return row.slice(width).some((cell) => cell.trim() !== '');
}

/** Some loggers write more columns than they name. Decimal commas between commas look alike, but leave no fractions. */
async function usualWidthOf(file: TraceFile, table: Table, { lon, lat }: Columns): Promise<number> {
  const rows = await table.sample(SHORT_SAMPLE_ROWS);
  const isFraction = (cell: string): boolean => /\d[.,]\d/.test(cell);
  const wideRows = rows.filter(
    (row) =>
      hasCellsBeyond(row, table.header.length) &&
      isFraction(cellAt(row, lon)) &&
      isFraction(cellAt(row, lat)),
  );
  if (wideRows.length <= 0.9 * rows.length || file.report.choices.separator === 'space') return 0;
  const width = Math.max(...wideRows.map(({ length }) => length));
  file.warn(
    `rows have ${width} cells but the header ${table.header.length}; the last cells are taken to be the unnamed ones`,
    table.headerPlace,
  );
  return width;
}
