import { describeProblem, InputError } from '@roadweave/core';
import type { InputFile } from '../files/input.js';
import { LimitError } from '../files/limit-error.js';
import { explainPosition, isInDegrees } from '../text/degrees.js';
import { excerpt } from '../text/excerpt.js';
import { type FixStore, TracePiece } from './fix-store.js';
import type { Fix } from './fix.js';

/** What a caller can learn while traces are read. */
export interface ReadingListener {
  /** Called with one line for each kind of fault in each file. */
  onWarning?(message: string): void;
  /** Called now and then with the number of fixes read from all files. */
  onProgress?(fixesRead: number): void;
}

const FIXES_PER_PROGRESS_REPORT = 50_000;

/** Counts the fixes that have one kind of fault, and remembers the first. */
class Tally {
  count = 0;
  place = '';
  cause = '';

  add(line: number, explain: () => string): void {
    if (this.count++ > 0) return;
    this.place = `line ${line}`;
    this.cause = explain();
  }
}

/** Receives the fixes of one file from its reader, and applies the rules that all formats share. */
export class TraceFile {
  /** In order of first appearance. */
  readonly pieces: TracePiece[] = [];
  private fixCount = 0;
  private readonly badPositions = new Tally();
  private readonly positionsOutOfRange = new Tally();
  private readonly badTimes = new Tally();

  constructor(
    readonly input: InputFile,
    private readonly store: FixStore,
    private readonly listener: ReadingListener,
    private readonly maxFixes: number,
  ) {}

  get path(): string {
    return this.input.path;
  }

  /** Starts a trace, which must then get a fix. */
  startTrace(id: string, vehicle = ''): TracePiece {
    const piece = new TracePiece(this.path, id, vehicle);
    this.pieces.push(piece);
    return piece;
  }

  /** @param fault - Why the fix's position cannot be trusted, whatever its value. */
  add(piece: TracePiece, fix: Fix, line: number, fault?: string): void {
    if (this.store.fixCount >= this.maxFixes) {
      throw new LimitError('maxFixes', this.maxFixes, { file: this.path });
    }
    if (fault || !isInDegrees(fix.lon, fix.lat) || (fix.lon === 0 && fix.lat === 0)) {
      this.dropPosition(fix, line, fault);
    }
    // Devices write a negative value for "unknown", and no receiver is perfectly accurate.
    if (fix.accuracy <= 0) fix.accuracy = NaN;
    if (fix.speed < 0) fix.speed = NaN;
    if (fix.heading < 0 || fix.heading > 360) fix.heading = NaN;
    this.store.add(piece, fix, ++this.fixCount);
    if (this.store.fixCount % FIXES_PER_PROGRESS_REPORT === 0) {
      this.listener.onProgress?.(this.store.fixCount);
    }
  }

  /** Notes the text that gave a fix no time. An empty one is no fault. */
  noteUnreadTime(text: string, line: number): void {
    if (/^\s*(|na|n\/a|nan|nat|null|none|-)\s*$/i.test(text)) return;
    this.badTimes.add(line, () => `cannot read the time ${excerpt(text)}`);
  }

  warn(problem: string, place?: string): void {
    this.listener.onWarning?.(describeProblem(problem, { file: this.path, place }));
  }

  /** Refuses a file that is unusable as a whole, and warns of the faults of any other. */
  finish(): void {
    const { fixCount, badPositions, positionsOutOfRange, badTimes } = this;
    if (fixCount === 0) throw new InputError('the file holds no fixes', { file: this.path });
    // Where most positions are out of range, the rest lie within it by chance.
    if (positionsOutOfRange.count > fixCount - badPositions.count) this.refuse(positionsOutOfRange);
    if (badPositions.count === fixCount) this.refuse(badPositions, '; no fix has a usable position');
    if (badTimes.count > 0 && this.pieces.every((piece) => piece.earliestTime === Infinity)) {
      this.refuse(badTimes, '; write date and time as in 2024-01-31T08:15:00Z, or as Unix seconds');
    }
    this.summarise(badPositions, 'usable position');
    this.summarise(badTimes, 'readable time');
    this.listener.onProgress?.(this.store.fixCount);
  }

  private dropPosition(fix: Fix, line: number, fault?: string): void {
    const { lon, lat } = fix;
    const isAtOrigin = lon === 0 && lat === 0;
    const explain = (): string => fault ?? (isAtOrigin ? 'the position is 0, 0' : explainPosition(lon, lat));
    this.badPositions.add(line, explain);
    if (!fault && !isAtOrigin && !Number.isNaN(lon + lat)) this.positionsOutOfRange.add(line, explain);
    fix.lon = fix.lat = NaN;
  }

  private refuse({ cause, place }: Tally, advice = ''): never {
    throw new InputError(cause + advice, { file: this.path, place });
  }

  private summarise({ cause, place, count }: Tally, lacking: string): void {
    if (count > 0) this.warn(`${cause} (no ${lacking} in ${count} of ${this.fixCount} fixes)`, place);
  }
}
