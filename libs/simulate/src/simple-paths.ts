import { crc32 } from 'node:zlib';
import { InputError } from '@roadweave/core';
import type { Random } from './random.js';

/** Which side of the split a path must lie on. */
export interface PathSplit {
  /** The share of all paths that is kept for validation. */
  validationShare: number;
  side: 'training' | 'validation';
}

const MOST_ATTEMPTS = 20_000;

/**
 * Draws a path that visits no point twice. Its side of the split follows from its points alone,
 * so no seed can turn a validation path into a training path.
 *
 * @param successors - For each point, those that one step leads to.
 * @throws InputError if the network seems to have no such path.
 */
export function drawSimplePath(
  successors: readonly (readonly number[])[],
  pointCount: number,
  { validationShare, side }: PathSplit,
  random: Random,
): number[] {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const path = [random.below(successors.length)];
    while (path.length < pointCount) {
      const unvisited = successors[path[path.length - 1]].filter((point) => !path.includes(point));
      if (unvisited.length === 0) break;
      path.push(random.pick(unvisited));
    }
    const isHeldOut = crc32(path.join()) / 2 ** 32 < validationShare;
    if (path.length === pointCount && isHeldOut === (side === 'validation')) return path;
  }
  throw new InputError(
    `the network has too few paths of ${pointCount} points for ${side}; choose shorter paths or a larger network`,
  );
}
