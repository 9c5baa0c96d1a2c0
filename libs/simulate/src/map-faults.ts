import type { Road } from '@roadweave/core';
import type { Random } from './random.js';

/** The shares of the roads that a map lacks, and that it takes for one-ways though they are not. */
const FAULTY_SHARE = { missing: 0.001, falselyOneWay: 0.002 };

/**
 * A map of some roads, with the faults that maps have.
 *
 * @param classified - Whether it tells classes and speed limits, as well as one-ways.
 */
export function drawFaultyMap(roads: readonly Road[], classified: boolean, random: Random): Road[] {
  return roads.flatMap((road) => {
    if (random.chance(FAULTY_SHARE.missing)) return [];
    const oneway = random.chance(FAULTY_SHARE.falselyOneWay) ? 'yes' : road.tags.oneway;
    return { ...road, tags: classified ? { ...road.tags, oneway } : { oneway } };
  });
}
