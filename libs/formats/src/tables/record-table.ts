import type { JsonObject } from '../text/json-values.js';
import type { TraceFile } from '../traces/trace-file.js';
import { readTable } from './read-table.js';
import { RecordRows } from './record-rows.js';
import { type RowBatch, Table } from './table.js';

/** Reads records that are all at hand as a table. */
export function readRecords(
  file: TraceFile,
  records: readonly { record: JsonObject; line: number }[],
): Promise<void> {
  const rows = new RecordRows(file.input);
  async function* batches(): AsyncGenerator<RowBatch> {
    yield { rows: records.map(({ record }) => rows.rowOf(record)), places: records.map(({ line }) => line) };
  }
  return readTable(file, new Table(rows.header, batches()));
}
