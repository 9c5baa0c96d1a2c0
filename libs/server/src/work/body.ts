import { gunzipSync } from 'node:zlib';
import { bodyTooBig, Refusal } from '../refusal.js';
import { maxBytesOf, type Settings } from '../settings.js';

/** A request's body as it came. Unpacking and parsing it are left to a worker, as they can take a while. */
export interface Body {
  bytes: Uint8Array;
  contentType: string;
  isGzipped: boolean;
}

export const mediaTypeOf = ({ contentType }: Body): string => contentType.split(';')[0].trim().toLowerCase();

export function contentOf({ bytes, isGzipped }: Body, settings: Settings): Uint8Array {
  try {
    return isGzipped ? gunzipSync(bytes, { maxOutputLength: maxBytesOf(settings) }) : bytes;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') {
      throw bodyTooBig(settings.maxMegabytes);
    }
    throw new Refusal(400, 'InvalidQuery', 'the body is not the gzip that its Content-Encoding says');
  }
}

export function parseJson(content: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(content));
  } catch (error) {
    throw new Refusal(400, 'InvalidQuery', `the JSON does not parse: ${(error as Error).message}`);
  }
}
