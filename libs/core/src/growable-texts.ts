import { GrowableArray } from './growable-array.js';
import { networkTooLarge } from './network-limit.js';

const MOST_BYTES_PER_CODE_UNIT = 3;
/** Twice this still fits a buffer. */
const MOST_GIGABYTES = 2;

/** A network's texts, as UTF-8. Millions of strings would take several times the room, all of it on the limited heap. */
export class GrowableTexts {
  /** Where each text begins, and then where the last ends. */
  readonly starts = new GrowableArray(Uint32Array);
  private buffer = Buffer.allocUnsafeSlow(1024);
  private byteCount = 0;

  constructor() {
    this.starts.push(0);
  }

  push(text: string): void {
    const mostBytes = this.byteCount + MOST_BYTES_PER_CODE_UNIT * text.length;
    if (mostBytes > MOST_GIGABYTES * 1e9) {
      throw networkTooLarge(`its names and tags take more than ${MOST_GIGABYTES} GB`);
    }
    if (mostBytes > this.buffer.length) {
      const larger = Buffer.allocUnsafeSlow(2 * mostBytes);
      this.buffer.copy(larger, 0, 0, this.byteCount);
      this.buffer = larger;
    }
    if (text) {
      this.byteCount += this.buffer.write(text, this.byteCount, MOST_BYTES_PER_CODE_UNIT * text.length);
    }
    this.starts.push(this.byteCount);
  }

  get(at: number): string {
    return this.buffer.toString('utf8', this.starts.values[at], this.starts.values[at + 1]);
  }

  /** All the texts so far, without copying them. */
  bytes(): Uint8Array {
    return this.buffer.subarray(0, this.byteCount);
  }
}
