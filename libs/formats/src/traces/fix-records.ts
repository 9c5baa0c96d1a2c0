import type { Trace } from '@roadweave/core';
import type { Fix } from './fix.js';

// A record is three doubles (lon, lat, time), then four words (row, accuracy, heading, speed).
export const RECORD_BYTES = 40;
const DOUBLES = RECORD_BYTES / 8;
const WORDS = RECORD_BYTES / 4;
const [ROW, ACCURACY, HEADING, SPEED] = [6, 7, 8, 9];

/** Fixes packed into records of equal size, the same in memory and on disk. */
export class FixRecords {
  readonly bytes: Uint8Array;
  private readonly doubles: Float64Array;
  private readonly words: Uint32Array;
  private readonly floats: Float32Array;

  constructor(readonly capacity: number) {
    const buffer = new ArrayBuffer(capacity * RECORD_BYTES);
    this.bytes = new Uint8Array(buffer);
    this.doubles = new Float64Array(buffer);
    this.words = new Uint32Array(buffer);
    this.floats = new Float32Array(buffer);
  }

  write(record: number, fix: Fix, row: number): void {
    const { doubles, floats } = this;
    doubles[record * DOUBLES] = fix.lon;
    doubles[record * DOUBLES + 1] = fix.lat;
    doubles[record * DOUBLES + 2] = fix.time;
    this.words[record * WORDS + ROW] = row;
    floats[record * WORDS + ACCURACY] = fix.accuracy;
    floats[record * WORDS + HEADING] = fix.heading;
    floats[record * WORDS + SPEED] = fix.speed;
  }

  copy(record: number, target: FixRecords, targetRecord: number): void {
    for (let word = 0; word < WORDS; word++) {
      target.words[targetRecord * WORDS + word] = this.words[record * WORDS + word];
    }
  }

  /** Unpacks a record as a trace's fix number `at`. An optional column appears with its first value. */
  unpack(record: number, trace: Trace & { rows: Uint32Array }, at: number): void {
    const { doubles, floats } = this;
    trace.lons[at] = doubles[record * DOUBLES];
    trace.lats[at] = doubles[record * DOUBLES + 1];
    trace.times[at] = doubles[record * DOUBLES + 2];
    trace.rows[at] = this.words[record * WORDS + ROW];
    const accuracy = floats[record * WORDS + ACCURACY];
    const heading = floats[record * WORDS + HEADING];
    const speed = floats[record * WORDS + SPEED];
    if (!Number.isNaN(accuracy)) (trace.accuracies ??= unknownColumn(trace))[at] = accuracy;
    if (!Number.isNaN(heading)) (trace.headings ??= unknownColumn(trace))[at] = heading;
    if (!Number.isNaN(speed)) (trace.speeds ??= unknownColumn(trace))[at] = speed;
  }
}

function unknownColumn(trace: Trace): Float32Array {
  return new Float32Array(trace.lons.length).fill(NaN);
}
