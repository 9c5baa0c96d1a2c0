import { type LocalProjection, nearestShare, norm } from '@roadweave/geom';
import type { CollectedRoads, Split } from './collected-roads.js';
import { UNITS_PER_DEGREE } from './graph-arrays.js';

/** For each segment of a road that comes within some metres of a frame's origin: its nearest point, and how far that is. */
export function* nearestSplits(
  collected: CollectedRoads,
  road: number,
  frame: LocalProjection,
  mostMetres: number,
): Generator<[split: Split, metres: number]> {
  const firstVertexOfRoad = collected.firstVertexOfRoad.values;
  for (let start = firstVertexOfRoad[road]; start + 1 < firstVertexOfRoad[road + 1]; start++) {
    const [east, north] = [frame.eastMetres(collected.lon(start)), frame.northMetres(collected.lat(start))];
    const stepEast = frame.eastMetres(collected.lon(start + 1)) - east;
    const stepNorth = frame.northMetres(collected.lat(start + 1)) - north;
    const share = nearestShare(east, north, stepEast, stepNorth);
    const [nearEast, nearNorth] = [east + share * stepEast, north + share * stepNorth];
    if (norm(nearEast, nearNorth) > mostMetres) continue;
    const [lon, lat] = [frame.lon(nearEast), frame.lat(nearNorth)].map((value) =>
      Math.round(value * UNITS_PER_DEGREE),
    );
    yield [{ start, share, lon, lat }, norm(nearEast, nearNorth)];
  }
}
