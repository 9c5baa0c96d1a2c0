import type { GraphArrays } from './graph-arrays.js';

type TextSections = Pick<GraphArrays, 'textBytes' | 'firstByteOfText'>;

/** The texts that are stored for each road, in their order. */
export const RoadText = { ID: 0, NAME: 1, CLASS: 2 } as const;
const TEXTS_PER_ROAD = 3;

/** Packs the roads' texts into bytes, which threads can share and which need no parsing when a file is opened. */
export function packRoadTexts(ids: string[], names: string[], classes: string[]): TextSections {
  const texts = ids.flatMap((id, road) => [id, names[road], classes[road]]);
  const firstByteOfText = new Uint32Array(texts.length + 1);
  texts.forEach((text, at) => (firstByteOfText[at + 1] = firstByteOfText[at] + Buffer.byteLength(text)));
  const textBytes = Buffer.alloc(firstByteOfText[texts.length]);
  texts.forEach((text, at) => text && textBytes.write(text, firstByteOfText[at]));
  return { textBytes, firstByteOfText };
}

/** Reads single texts out of the packed bytes. */
export class RoadTexts {
  readonly roadCount: number;
  private readonly bytes: Buffer;
  private readonly starts: Uint32Array;

  constructor({ textBytes, firstByteOfText }: TextSections) {
    this.bytes = Buffer.from(textBytes.buffer, textBytes.byteOffset, textBytes.length);
    this.starts = firstByteOfText;
    this.roadCount = (firstByteOfText.length - 1) / TEXTS_PER_ROAD;
  }

  get(road: number, text: (typeof RoadText)[keyof typeof RoadText]): string {
    const at = TEXTS_PER_ROAD * road + text;
    return this.bytes.toString('utf8', this.starts[at], this.starts[at + 1]);
  }
}
