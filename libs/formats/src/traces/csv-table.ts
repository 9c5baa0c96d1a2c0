import { InputError } from '@roadweave/core';
import Papa from 'papaparse';
import type { InputFile } from '../files/input.js';
import { excerpt } from '../text/excerpt.js';

const SEPARATORS = [',', ';', '\t', '|'];
const MAX_TITLE_LINES = 100;
const MAX_ROW_CHARACTERS = 4_000_000;

/** Consecutive rows of a table. */
export interface RowBatch {
  rows: string[][];
  /** The line on which each row starts. */
  lines: Uint32Array;
}

/** A CSV file that is being streamed, and whose first rows can be looked at in advance. */
export class CsvTable {
  private readonly sampledBatches: RowBatch[] = [];

  private constructor(
    readonly header: string[],
    readonly headerLine: number,
    private readonly unreadBatches: AsyncGenerator<RowBatch>,
  ) {}

  /**
   * Streams a table through `use`. Its header is the first line that some separator splits into cells
   * that `isHeader` accepts.
   *
   * @param expectation - What a header must name, for the error message.
   */
  static async read(
    input: InputFile,
    isHeader: (cells: string[]) => boolean,
    expectation: string,
    use: (table: CsvTable) => Promise<void>,
  ): Promise<void> {
    const file = input.path;
    const pieces = withPlainLineEnds(input.text());
    try {
      const opening = await readOpening(pieces);
      const lines = opening.split('\n', MAX_TITLE_LINES + 1);
      for (const [index, line] of lines.entries()) {
        for (const delimiter of SEPARATORS) {
          const [cells = []] = Papa.parse<string[]>(line, { delimiter }).data;
          if (!isHeader(cells)) continue;
          const body = opening.slice(lines.slice(0, index + 1).join('\n').length + 1);
          return await use(
            new CsvTable(cells, index + 1, parseRows(file, body, pieces, delimiter, index + 2)),
          );
        }
      }
      const first = Math.max(0, lines.findIndex(Boolean));
      const found = lines[first].includes('\0')
        ? 'the file is not UTF-8 text'
        : `found ${excerpt(lines[first])}`;
      throw new InputError(`expected a header with ${expectation}, but ${found}`, {
        file,
        place: `line ${first + 1}`,
      });
    } finally {
      await pieces.return(undefined);
    }
  }

  /** The first rows that have content, about `rowCount` of them if the table is that long. */
  async sample(rowCount: number): Promise<string[][]> {
    let sampledCount = this.sampledBatches.reduce((sum, { rows }) => sum + rows.length, 0);
    while (sampledCount < rowCount) {
      const { done, value } = await this.unreadBatches.next();
      if (done) break;
      this.sampledBatches.push(value);
      sampledCount += value.rows.length;
    }
    return this.sampledBatches
      .flatMap(({ rows }) => rows)
      .slice(0, rowCount)
      .filter((row) => !this.isFiller(row));
  }

  /** All rows below the header, the sampled ones included. */
  async *batches(): AsyncGenerator<RowBatch> {
    yield* this.sampledBatches.splice(0);
    yield* this.unreadBatches;
  }

  /** Whether a row is empty, a comment, or the header again, as where files were concatenated. */
  isFiller(row: string[]): boolean {
    return (
      row.every((cell) => cell.trim() === '') ||
      (row.length < this.header.length && row[0].startsWith('#')) ||
      this.header.every((name, column) => row[column]?.trim() === name.trim())
    );
  }
}

/** Files that were joined or edited can mix line ends, which the parser cannot. The text ends with one. */
async function* withPlainLineEnds(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let followsReturn = false;
  for await (const piece of pieces) {
    const text: string = followsReturn && piece.startsWith('\n') ? piece.slice(1) : piece;
    followsReturn = text.endsWith('\r');
    yield text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  }
  yield '\n';
}

/** Reads the lines among which the header must be. */
async function readOpening(pieces: AsyncIterator<string>): Promise<string> {
  let opening = '';
  while (opening.length < MAX_ROW_CHARACTERS && countLineEnds(opening) <= MAX_TITLE_LINES) {
    const { done, value } = await pieces.next();
    if (done) break;
    opening += value;
  }
  return opening;
}

async function* parseRows(
  file: string,
  opening: string,
  pieces: AsyncIterator<string>,
  delimiter: string,
  firstLine: number,
): AsyncGenerator<RowBatch> {
  // Despite its name, "fast mode" is the slower one on V8.
  const parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: false });
  let line = firstLine;
  const fail = (problem: string, faultyLine: number): never => {
    throw new InputError(problem, { file, place: `line ${faultyLine}` });
  };
  for (let text = opening; ;) {
    const { data: rows, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, true);
    const hasQuotes = text.includes('"');
    const lines = new Uint32Array(rows.length);
    for (let row = 0; row < rows.length; row++) {
      lines[row] = line++;
      if (hasQuotes) for (const cell of rows[row]) line += countLineEnds(cell);
    }
    // An error in the unfinished last row may vanish with the next piece.
    const faultyRow = errors.at(0)?.row ?? Infinity;
    if (faultyRow < rows.length) fail('a quote inside a quoted cell must be doubled', lines[faultyRow]);
    yield { rows, lines };

    const rest = text.slice(meta.cursor);
    if (rest.length > MAX_ROW_CHARACTERS) {
      fail(`a row runs on for over ${MAX_ROW_CHARACTERS} characters; is a quote left open?`, line);
    }
    const { done, value } = await pieces.next();
    if (done && rest) fail('a quote is never closed; is the file truncated?', line);
    if (done) return;
    text = rest + value;
  }
}

function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
