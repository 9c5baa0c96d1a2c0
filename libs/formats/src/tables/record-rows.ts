import type { InputFile } from '../files/input.js';
import { isoTime } from '../results/values.js';
import { isObject, type JsonObject } from '../text/json-values.js';

const MAX_COLUMNS = 2000;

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
    this.fill(row, record, '');
    return row;
  }

  private fill(row: string[], record: JsonObject, prefix: string): void {
    for (const key in record) {
      const value = record[key];
      if (value === undefined || value === null) continue;
      const name = prefix + key;
      if (isObject(value) && isGroup(value)) this.fill(row, value, `${name}.`);
      else {
        row[this.columnOf(name)] = this.localTimes.has(name)
          ? textOf(value).replace(/Z$/, '')
          : textOf(value);
      }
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
