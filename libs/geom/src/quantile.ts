/** The value below which a `share` of the values lie, interpolated linearly; `NaN` if there are none. */
export function quantile(values: ArrayLike<number>, share: number): number {
  if (values.length === 0) return NaN;
  const sorted = new Float64Array(values).sort();
  const rank = share * (sorted.length - 1);
  const below = sorted[Math.floor(rank)];
  return below + (rank % 1) * (sorted[Math.ceil(rank)] - below);
}

/** The middle value; `NaN` if there are none. */
export function median(values: ArrayLike<number>): number {
  return quantile(values, 0.5);
}
