import { firstAtLeast } from '@roadweave/core';

/**
 * Sorts items into numbered groups in linear time, keeping their order within each group.
 *
 * @returns `members`, the items group by group, and `starts`, where each group begins, then their count.
 */
export function groupItems(
  itemCount: number,
  groupCount: number,
  groupOf: (item: number) => number,
): { starts: Uint32Array; members: Uint32Array } {
  const starts = new Uint32Array(groupCount + 1);
  for (let item = 0; item < itemCount; item++) starts[groupOf(item) + 1]++;
  for (let group = 0; group < groupCount; group++) starts[group + 1] += starts[group];
  const members = new Uint32Array(itemCount);
  const nextFree = starts.slice();
  for (let item = 0; item < itemCount; item++) members[nextFree[groupOf(item)]++] = item;
  return { starts, members };
}

/** Like {@link groupItems} for keys that are far apart. Also returns the distinct `keys`, ascending. */
export function groupByKey(itemKeys: Uint32Array): {
  keys: Uint32Array;
  starts: Uint32Array;
  members: Uint32Array;
} {
  const keys = Uint32Array.from(new Set(itemKeys)).sort();
  return { keys, ...groupItems(itemKeys.length, keys.length, (item) => firstAtLeast(keys, itemKeys[item])) };
}
