import { norm, vertexDistance } from '@roadweave/geom';
import type { LinkIndex } from '@roadweave/roadgraph';
import type { Dictionaries } from '@roadweave/tokenizer';
import type { Lattice, PlaneFix, Spot } from './lattice.js';

interface PathSpot extends Spot {
  /** A simple path does not go back there. */
  previousPoint?: number;
}

/** The index measures on the globe and the lattice on the grid's plane, so it is asked for a little more. */
const SEARCH_MARGIN = 1.1;

/** The paths that have one point within `boundMetres` of each fix. */
export function pathLattice(
  { points, pointsMetres, projection }: Dictionaries,
  index: LinkIndex,
  fixes: readonly PlaneFix[],
  boundMetres: number,
): Lattice<Spot> {
  const spotAt = (point: number, fix: PlaneFix, previousPoint?: number): PathSpot | undefined => {
    const offsetEastMetres = pointsMetres[2 * point] - fix.eastMetres;
    const offsetNorthMetres = pointsMetres[2 * point + 1] - fix.northMetres;
    if (norm(offsetEastMetres, offsetNorthMetres) > boundMetres) return undefined;
    return { point, offsetEastMetres, offsetNorthMetres, previousPoint, moves: [] };
  };

  const [first, ...later] = fixes;
  const [lon, lat] = [projection.lon(first.eastMetres), projection.lat(first.northMetres)];
  const nearby = index
    .near(lon, lat, SEARCH_MARGIN * boundMetres)
    .flatMap((link) => [...points.ofLink(link)]);
  const layers = [[...new Set(nearby)].flatMap((point) => spotAt(point, first) ?? [])];
  for (const fix of later) {
    const spotOfStep = new Map<number, PathSpot>();
    for (const from of layers[layers.length - 1]) {
      for (const point of points.successors[from.point]) {
        const step = from.point * points.count + point;
        const to = spotOfStep.get(step) ?? spotAt(point, fix, from.point);
        if (!to || point === from.previousPoint) continue;
        spotOfStep.set(step, to);
        from.moves.push({ to, metres: vertexDistance(pointsMetres, from.point, point) });
      }
    }
    layers.push([...spotOfStep.values()]);
  }
  return { fixes, layers, isPath: true };
}
