import { InputError } from '@roadweave/core';
import { baseName } from '../files/file-name.js';
import { detached } from '../files/input.js';
import { excerpt } from '../text/excerpt.js';
import { parseDecimal } from '../text/parse-decimal.js';
import {
  cellAt,
  type Columns,
  LONG_SAMPLE_ROWS,
  plainName,
  ROUNDED_BY_SPREADSHEET,
  SHORT_SAMPLE_ROWS,
} from './csv-columns.js';
import type { CsvTable } from './csv-table.js';
import type { TracePiece } from './fix-store.js';
import type { TraceFile } from './trace-file.js';

/** A column with more distinct values than this share of its rows names rows, not traces. */
const MAX_DISTINCT_SHARE = 0.75;
const MAX_TRACK_NUMBERS = 20;

/** Settles, by their values, the roles of the columns whose names leave them open. */
export async function settleIdColumns(table: CsvTable, named: Columns): Promise<Columns> {
  const columns = { ...named };
  if (columns.track >= 0) {
    const cells = (await table.sample(SHORT_SAMPLE_ROWS)).map((row) => cellAt(row, columns.track));
    const role = columns.heading < 0 && columns.speed >= 0 && areHeadings(cells) ? 'heading' : 'trip';
    if (columns[role] < 0) columns[role] = columns.track;
  }
  if (columns.possibleId >= 0 && (columns.trip < 0 || columns.vehicle < 0)) {
    const rows = await table.sample(LONG_SAMPLE_ROWS);
    const keyColumns = [columns.trip, columns.vehicle, columns.possibleId];
    const keys = new Set(rows.map((row) => keyColumns.map((column) => cellAt(row, column)).join('\n')));
    if (keys.size <= MAX_DISTINCT_SHARE * rows.length) {
      // An id that never divides a vehicle's rows would only hide the vehicle's name.
      const known = new Set(rows.map((row) => cellAt(row, Math.max(columns.trip, columns.vehicle))));
      if (columns.vehicle < 0) columns.vehicle = columns.possibleId;
      else if (keys.size > known.size) columns.trip = columns.possibleId;
    }
  }
  return columns;
}

/** Warns if a table without an id column has one that might be, under a name that we do not know. */
export async function warnOfUnusedId(file: TraceFile, table: CsvTable, columns: Columns): Promise<void> {
  if (columns.trip >= 0 || columns.vehicle >= 0) return;
  const rows = await table.sample(SHORT_SAMPLE_ROWS);
  const candidate = table.header.find((name, column) => {
    if (Object.values(columns).includes(column) || (column > 0 && !/(id|name)$/.test(plainName(name)))) {
      return false;
    }
    const values = new Set(rows.map((row) => cellAt(row, column)));
    return values.size > 1 && values.size <= MAX_DISTINCT_SHARE * rows.length && !values.has('');
  });
  if (candidate === undefined) return;
  file.warn(
    `all rows form one trace; if the column ${excerpt(candidate)} tells traces apart, name it "trace"`,
  );
}

/** Receivers call the direction of travel "track". */
function areHeadings(cells: string[]): boolean {
  const values = [...new Set(cells.filter(Boolean).map(parseDecimal))];
  const isVaried = values.length > MAX_TRACK_NUMBERS || !values.every(Number.isInteger);
  return isVaried && values.every((degrees) => degrees <= 360);
}

/** Drops what looks alike but would split a trace: padding, and no-break spaces. */
function plainId(cell: string): string {
  return cell.replace(/[\0\u00a0]/g, ' ').trim();
}

/** Finds the trace that each row of a table belongs to. */
export class RowTraces {
  private readonly pieces = new Map<string, TracePiece>();
  private readonly idColumn: number;
  /** The vehicle's column if the ids are those of trips, else -1. */
  private readonly vehicleColumn: number;
  private lastIdCell = '';
  private lastVehicleCell = '';
  private lastPiece?: TracePiece;
  private hasWarnedOfRounding = false;

  constructor(
    private readonly file: TraceFile,
    { trip, vehicle }: Columns,
  ) {
    [this.idColumn, this.vehicleColumn] = trip < 0 ? [vehicle, -1] : [trip, vehicle];
  }

  pieceOf(row: string[], line: number): TracePiece {
    const idCell = cellAt(row, this.idColumn);
    const vehicleCell = cellAt(row, this.vehicleColumn);
    if (this.lastPiece && idCell === this.lastIdCell && vehicleCell === this.lastVehicleCell) {
      return this.lastPiece;
    }
    this.lastIdCell = idCell;
    this.lastVehicleCell = vehicleCell;
    const id = plainId(idCell);
    const vehicle = plainId(vehicleCell);
    const key = vehicle ? `${vehicle}\0${id}` : id;
    this.lastPiece = this.pieces.get(key);
    if (!this.lastPiece) {
      this.lastPiece = this.startTrace(detached(id || vehicle), detached(id && vehicle), `line ${line}`);
      this.pieces.set(detached(key), this.lastPiece);
    }
    return this.lastPiece;
  }

  private startTrace(id: string, vehicle: string, place: string): TracePiece {
    const { file } = this;
    // Ids that differ only in undecodable letters would merge.
    if ((vehicle + id).includes('\ufffd')) {
      throw new InputError(
        `the id ${excerpt(`${vehicle} ${id}`.trim())} is not UTF-8 text; save the file as UTF-8`,
        {
          file: file.path,
          place,
        },
      );
    }
    if (ROUNDED_BY_SPREADSHEET.test(id) && !this.hasWarnedOfRounding) {
      this.hasWarnedOfRounding = true;
      file.warn(
        `the id ${excerpt(id)} looks rounded by a spreadsheet, which can merge different traces`,
        place,
      );
    }
    if (id) return file.startTrace(id, vehicle);
    const name = baseName(file.path);
    if (this.idColumn >= 0) file.warn(`rows without an id form the trace ${excerpt(name)}`, place);
    return file.startTrace(name);
  }
}
