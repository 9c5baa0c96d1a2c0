import type { InputFile } from '../files/input.js';
import { isoTime } from '../results/values.js';
import { isObject, type JsonObject } from '../text/json-values.js';
import { MAX_COLUMNS } from './table.js';

/** Lays objects out as the rows of a table. A nested member becomes a column such as `location.lat`. */
export class RecordRows {
  readonly header: string[] = [];
  private readonly columnByName = new Map<string, number>();

  /** @param localTimes - The columns whose dates are readings of a wall clock, not instants. */
  constructor(
    private readonly input: InputFile,
    private readonly localTimes = new Set<string>(),
  ) {}

  rowOf(record: JsonObject): string[] {
    const row = this.header.map(() => '');
    for (const key in record) this.put(row, key, record[key]);
    return row;
  }

  /** The rows from `first` up to `end` of values that are held by column. */
  rowsOf(columns: Map<string, ArrayLike<unknown>>, first: number, end: number): string[][] {
    const rows = Array.from({ length: end - first }, () => this.header.map(() => ''));
    for (const [name, values] of columns) {
      rows.forEach((row, index) => this.put(row, name, values[first + index]));
    }
    return rows;
  }

  private put(row: string[], name: string, value: unknown): void {
    if (isObject(value) && isGroup(value)) {
      for (const key in value) this.put(row, `${name}.${key}`, value[key]);
    } else if (value !== undefined && value !== null) {
      const column = this.columnOf(name);
      while (row.length < column) row.push('');
      row[column] =
        value instanceof Date && this.localTimes.has(name) ? textOf(value).slice(0, -1) : textOf(value);
    }
  }

  private columnOf(name: string): number {
    let column = this.columnByName.get(name);
    if (column === undefined) this.columnByName.set(name, (column = this.header.push(name) - 1));
    if (column >= MAX_COLUMNS) this.input.fail(`the records have more than ${MAX_COLUMNS} different members`);
    return column;
  }
}

/** A geometry stays whole. */
function isGroup(value: JsonObject): boolean {
  const isGeometry = 'type' in value && ('coordinates' in value || 'geometries' in value);
  return !isGeometry && !(value instanceof Date) && !ArrayBuffer.isView(value);
}

function textOf(value: unknown): string {
  if (typeof value !== 'object') return String(value);
  if (value instanceof Date) return isoTime(value.getTime() / 1000) ?? '';
  if (ArrayBuffer.isView(value)) return Buffer.from(value as Uint8Array).toString('hex');
  try {
    return JSON.stringify(value);
  } catch {
    // Parquet's 64-bit integers. A replacer is too slow to use for all values.
    return JSON.stringify(value, (_, entry) => (typeof entry === 'bigint' ? String(entry) : entry));
  }
}
