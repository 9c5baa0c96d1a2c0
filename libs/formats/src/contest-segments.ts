import { InputError } from '@roadweave/core';
import { boundsOf, type PlanarLine } from '@roadweave/geom';
import { InputFile } from './files/input.js';
import { rounded } from './results/values.js';
import { excerpt } from './text/excerpt.js';
import { parseDecimal } from './text/parse-decimal.js';

/** Far more than two numbers need; it stops a file without line breaks from being read to its end. */
const MAX_ROW_CHARACTERS = 1000;

/** A line is written to this many digits of its own size: the contest's seven decimals, in the unit square. */
const DIGITS_OF_EXTENT = 7;

/** Whether a file is in the layout of the contest on averaging GPS segments: `.txt` that starts with `x y`. */
export async function isContestFile(file: string): Promise<boolean> {
  if (!/\.txt(\.gz)?$/i.test(file)) return false;
  return InputFile.use(file, {}, async ({ opening }) => {
    const [firstRow] = opening.trimStart().split('\n', 1);
    return parsePoint(firstRow.trim()) !== undefined;
  });
}

/** Reads planar lines: an `x y` on each row, and a blank row between lines. */
export function readContestSegments(file: string): Promise<PlanarLine[]> {
  return InputFile.use(file, {}, readSegments);
}

async function readSegments(input: InputFile): Promise<PlanarLine[]> {
  const file = input.path;
  const lines: PlanarLine[] = [];
  const values: number[] = [];
  const endLine = (): void => {
    if (values.length > 0) lines.push(Float64Array.from(values.splice(0)));
  };
  let rowNumber = 0;
  for await (const rows of readRows(input)) {
    for (const row of rows) {
      rowNumber++;
      const point = parsePoint(row);
      if (point) values.push(...point);
      else if (row === '') endLine();
      else {
        throw new InputError(`expected "x y", but got ${excerpt(row)}`, { file, place: `line ${rowNumber}` });
      }
    }
  }
  endLine();
  if (lines.length === 0) throw new InputError('the file has no points', { file });
  return lines;
}

/** The text that {@link readContestSegments} reads. */
export function formatContestSegments(lines: readonly PlanarLine[]): string {
  return lines.map(formatLine).join('\n');
}

function formatLine(line: PlanarLine): string {
  const decimals = DIGITS_OF_EXTENT - Math.ceil(Math.log10(boundsOf([line]).extent || 1));
  return Array.from(line, (value, at) => `${rounded(value, decimals)}${at % 2 ? '\n' : ' '}`).join('');
}

/** Yields a file's rows, trimmed, in batches. */
async function* readRows(input: InputFile): AsyncGenerator<string[]> {
  let unfinished = '';
  for await (const piece of input.text()) {
    const rows = (unfinished + piece).split('\n');
    unfinished = rows[rows.length - 1].length > MAX_ROW_CHARACTERS ? '' : (rows.pop() ?? '');
    yield rows.map((row) => row.trim());
  }
  yield [unfinished.trim()];
}

function parsePoint(row: string): number[] | undefined {
  const values = row.split(/\s+/, 3).map(parseDecimal);
  // "8, 47" is a row of CSV, though "8," alone would pass for a number.
  return values.length === 2 && values.every(Number.isFinite) && !/,\s/.test(row) ? values : undefined;
}
