import { UNITS_PER_DEGREE } from './graph-arrays.js';

const ANTIMERIDIAN = 180 * UNITS_PER_DEGREE;
const HASH_PRIMES = [0x9e3779b1, 0x85ebca6b] as const;

/** For each vertex, the first one at its place, and whether any other vertex is there too. */
export interface SharedVertices {
  places: Uint32Array;
  shared: Uint8Array;
}

/** Finds where roads meet: vertices with the same coordinates and the same OSM id, or none. */
export function findSharedVertices(coordinates: Int32Array, osmIds: Float64Array): SharedVertices {
  const lonOf = (vertex: number): number =>
    coordinates[2 * vertex] === -ANTIMERIDIAN ? ANTIMERIDIAN : coordinates[2 * vertex];
  const latOf = (vertex: number): number => coordinates[2 * vertex + 1];
  const samePlace = (a: number, b: number): boolean =>
    latOf(a) === latOf(b) && lonOf(a) === lonOf(b) && osmIds[a] === osmIds[b];

  // A Map holds at most 2^24 entries, fewer than a large country has vertices; hence open addressing.
  const slotBits = Math.ceil(Math.log2(2 * osmIds.length + 2));
  const slots = new Int32Array(2 ** slotBits).fill(-1);
  const places = new Uint32Array(osmIds.length);
  const shared = new Uint8Array(osmIds.length);
  for (let vertex = 0; vertex < osmIds.length; vertex++) {
    const hash = Math.imul(Math.imul(lonOf(vertex), HASH_PRIMES[0]) ^ latOf(vertex), HASH_PRIMES[1]);
    let slot = hash >>> (32 - slotBits);
    while (slots[slot] >= 0 && !samePlace(slots[slot], vertex)) slot = (slot + 1) % slots.length;
    if (slots[slot] < 0) slots[slot] = vertex;
    else shared[vertex] = shared[slots[slot]] = 1;
    places[vertex] = slots[slot];
  }
  return { places, shared };
}
