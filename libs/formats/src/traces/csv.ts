import { InputError } from '@roadweave/core';
import { excerpt } from '../text/excerpt.js';
import { parseDecimal } from '../text/parse-decimal.js';
import { cellAt, type Columns, findColumns } from './csv-columns.js';
import { RowTraces, settleIdColumns, warnOfUnusedId } from './csv-ids.js';
import { CsvTable, type RowBatch } from './csv-table.js';
import { RowTimes } from './csv-times.js';
import { Fix } from './fix.js';
import type { TraceFile } from './trace-file.js';

const WITH_HEMISPHERE = /^([NSEW]?)\s*([-+]?[\d.,]+)\s*°?\s*([NSEW]?)$/i;

/** Reads a table with a row for each fix. */
export function readCsvTraces(file: TraceFile): Promise<void> {
  const expectation = 'longitude and latitude columns (lon, lng, longitude or x; lat, latitude or y)';
  return CsvTable.read(file.input, namesPosition, expectation, async (table) => {
    const columns = await settleIdColumns(table, findColumns(table.header));
    refuseRepeatedNames(file, table, columns);
    await warnOfUnusedId(file, table, columns);
    const reader = new RowReader(file, table, columns, await RowTimes.of(file, table, columns));
    for await (const batch of table.batches()) reader.read(batch);
  });
}

function namesPosition(cells: string[]): boolean {
  const { lon, lat } = findColumns(cells);
  return lon >= 0 && lat >= 0;
}

function refuseRepeatedNames(file: TraceFile, { header, headerLine }: CsvTable, columns: Columns): void {
  for (const column of [columns.lon, columns.lat, columns.time, columns.trip, columns.vehicle]) {
    if (column < 0 || header.lastIndexOf(header[column]) === column) continue;
    throw new InputError(
      `two columns are named ${excerpt(header[column])}; rename the one that is not meant`,
      {
        file: file.path,
        place: `line ${headerLine}`,
      },
    );
  }
}

class RowReader {
  private readonly fix = new Fix();
  private readonly traces: RowTraces;

  constructor(
    private readonly file: TraceFile,
    private readonly table: CsvTable,
    private readonly columns: Columns,
    private readonly times: RowTimes,
  ) {
    this.traces = new RowTraces(file, columns);
  }

  read({ rows, lines }: RowBatch): void {
    const { fix, columns, table } = this;
    const hasHemispheres = columns.eastOrWest >= 0 || columns.northOrSouth >= 0;
    const hasMeasures = columns.accuracy >= 0 || columns.heading >= 0 || columns.speed >= 0;
    for (let index = 0; index < rows.length; index++) {
      const row = rows[index];
      const line = lines[index];
      fix.lon = parseDecimal(cellAt(row, columns.lon));
      fix.lat = parseDecimal(cellAt(row, columns.lat));
      if (hasHemispheres || Number.isNaN(fix.lon + fix.lat)) {
        if (table.isFiller(row)) continue;
        fix.lon = parseAngle(cellAt(row, columns.lon) + cellAt(row, columns.eastOrWest), 'E', 'W');
        fix.lat = parseAngle(cellAt(row, columns.lat) + cellAt(row, columns.northOrSouth), 'N', 'S');
      }
      fix.time = this.times.secondsOf(row, line);
      if (hasMeasures) {
        fix.accuracy = parseDecimal(cellAt(row, columns.accuracy));
        fix.heading = parseDecimal(cellAt(row, columns.heading));
        fix.speed = parseDecimal(cellAt(row, columns.speed));
      }
      const fault = row.length > table.header.length ? this.explainSurplusCells(row) : undefined;
      this.file.add(this.traces.pieceOf(row, line), fix, line, fault);
    }
  }

  /** An unquoted separator inside a cell shifts the cells after it, so the position may be some other value. */
  private explainSurplusCells(row: string[]): string | undefined {
    const columnCount = this.table.header.length;
    if (row.slice(columnCount).every((cell) => cell.trim() === '')) return undefined;
    return `the row has ${row.length} cells but the header ${columnCount}; a cell that holds the separator needs quotes`;
  }
}

/** Reads degrees that may carry a degree sign and the letter of their hemisphere. */
function parseAngle(text: string, positive: string, negative: string): number {
  const parts = WITH_HEMISPHERE.exec(text.trim());
  if (!parts) return parseDecimal(text);
  const degrees = parseDecimal(parts[2]);
  const hemisphere = (parts[1] + parts[3]).toUpperCase();
  if (hemisphere === negative) return -Math.abs(degrees);
  return hemisphere === positive || hemisphere === '' ? degrees : NaN;
}
