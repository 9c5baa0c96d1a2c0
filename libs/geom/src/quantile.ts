/** Most calls are on a small sample, where making a typed array costs as much as sorting it. */
const scratch = new Float64Array(256);

/** The value below which a `share` of the values lie, interpolated linearly; `NaN` if there are none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  if (values.length === 0) return NaN;
  const sorted =
    values.length <= scratch.length ? scratch.subarray(0, values.length) : new Float64Array(values.length);
  sorted.set(values);
  sorted.sort();
  const rank = share * (sorted.length - 1);
  const below = sorted[Math.floor(rank)];
  return below + (rank % 1) * (sorted[Math.ceil(rank)] - below);
}

/** The middle value; `NaN` if there are none. */
export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}
