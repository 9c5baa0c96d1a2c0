/** Whether a position is on the globe. `NaN` is not. */
export function isInDegrees(lon: number, lat: number): boolean {
  return Math.abs(lon) <= 180 && Math.abs(lat) <= 90;
}

/** Names the likely cause for a position that is not {@link isInDegrees}. */
export function explainPosition(lon: number, lat: number): string {
  if (Number.isNaN(lon + lat)) return 'the longitude or latitude is missing or not a number';
  return isInDegrees(lat, lon)
    ? `latitude ${lat} is out of range; latitude and longitude look swapped`
    : `${lon}, ${lat} is not in degrees; for projected coordinates, name their system with --crs`;
}
