import { InputError } from '@roadweave/core';

/**
 * Reads the road parts of a GeoJSON file of routes, gzipped or not.
 *
 * @returns For each `trace` its lines, as `lon0, lat0, ...`; none if all its parts are off-road or unmatched.
 */
export async function readRoutes(path: string): Promise<Map<string, Float64Array[]>> {
  const { readLineFeatures } = await import('../text/geojson-lines.js');
  const routes = new Map<string, Float64Array[]>();
  await readLineFeatures(path, ({ index, properties: { trace, kind }, lines }) => {
    if (typeof trace !== 'string' && typeof trace !== 'number') {
      throw new InputError('a route needs a "trace" property', { file: path, place: `feature ${index}` });
    }
    const route = routes.get(String(trace)) ?? [];
    routes.set(String(trace), route);
    if ((kind ?? 'road') === 'road') for (const line of lines) route.push(line);
  });
  return routes;
}
