import type { Fix } from '../traces/fix.js';
import { NO_VALUE, type TraceFile } from '../traces/trace-file.js';
import type { Columns } from './columns.js';
import type { RowTraces } from './row-traces.js';
import { cellAt, type Table } from './table.js';

const TOTAL =
  /^\s*((grand |sub-?)?(totals?|sum)|summe|gesamt|totale|totaal|summary|average|mean|count|итого|合计|合計)\s*(:.*|\(.*\)\s*)?$/iu;

/** Recognises the rows that people and programs put around the fixes of a table. */
export class NoteRows {
  constructor(
    private readonly file: TraceFile,
    private readonly table: Table,
    private readonly columns: Columns,
    private readonly traces: RowTraces,
  ) {}

  /**
   * Leaves a row out if it is no fix at all, as opposed to a faulty one.
   *
   * @param fix - What was read from the row. It lacks a position in degrees, or a time.
   */
  leaveOut(row: string[], fix: Fix, place: number): boolean {
    if (this.table.isFiller(row)) {
      if (row.some((cell) => cell.trim())) this.file.leaveOut('a comment or a repeated header', place, true);
      return true;
    }
    const note = this.describe(row, fix);
    if (note) this.file.leaveOut(note, place);
    return note !== undefined;
  }

  private describe(row: string[], fix: Fix): string | undefined {
    const { columns, table } = this;
    const filled = row.filter((cell) => cell.trim() !== '');
    const isProjectedFix = this.file.crs && !Number.isNaN(fix.lon + fix.lat + fix.time);
    if (!isProjectedFix && TOTAL.test(filled[0]) && !this.traces.isKnown(row)) return 'a row of totals';
    if (!Number.isNaN(fix.lon) || !Number.isNaN(fix.lat) || !Number.isNaN(fix.time)) return undefined;

    const isUnit = (column: number): boolean =>
      !NO_VALUE.test(cellAt(row, column)) && !/\d[.,]\d/.test(row[column]);
    const isAboveFixes = this.file.pieces.length === 0;
    const lacksId = [columns.trace, columns.vehicle].every((column) => NO_VALUE.test(cellAt(row, column)));
    const hasUnits =
      [columns.lon, columns.lat, columns.time].some(isUnit) || (lacksId && filled.includes('-'));
    if (isAboveFixes && hasUnits) return 'a row of units';
    const isAlone = filled.length === 1 && (columns.time >= 0 || row.length < table.header.length);
    return isAlone && !this.traces.isKnown(row) ? 'a remark' : undefined;
  }
}
