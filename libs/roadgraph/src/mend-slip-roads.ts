import { bearingDegrees, LocalProjection, wrapDegrees } from '@roadweave/geom';
import RBush, { type BBox } from 'rbush';
import { boxAround } from './box.js';
import type { CollectedRoads, Split } from './collected-roads.js';
import { nearestSplits } from './nearest-splits.js';

/** About two lanes: the width by which a drawn slip road can miss the road that it merges with. */
const WIDEST_GAP_METRES = 8;
const WIDEST_ANGLE_DEGREES = 30;

/** The end of a one-way road that touches nothing. Its box holds the places within reach. */
interface LooseEnd extends BBox {
  road: number;
  vertex: number;
  frame: LocalProjection;
  travelDegrees: number;
  gapMetres: number;
  join?: Split;
}

/**
 * Joins each one-way that begins or ends in nothing to a road that runs right beside it.
 *
 * A road that can be entered but not left is a fault of the map. Left alone, it would break every trace that
 * takes it or send it on a detour. Two-way dead ends are real, and are never joined.
 *
 * @returns Whether anything was joined.
 */
export function mendSlipRoads(collected: CollectedRoads, shared: Uint8Array): boolean {
  const ends = findLooseEnds(collected, shared);
  const firstVertexOfRoad = collected.firstVertexOfRoad.view();
  const tree = new RBush<LooseEnd>().load(ends);
  for (let road = 0; ends.length > 0 && road < collected.roadCount; road++) {
    const box = boxAround(firstVertexOfRoad[road], firstVertexOfRoad[road + 1], collected.lon, collected.lat);
    for (const end of tree.search(box)) if (end.road !== road) tryJoin(collected, end, road);
  }

  const splits: Split[] = [];
  for (const { road, vertex, join } of ends) {
    if (!join) continue;
    splits.push(join);
    collected.addMend(road, vertex, join);
  }
  collected.splitSegments(splits);
  return splits.length > 0;
}

function findLooseEnds(collected: CollectedRoads, shared: Uint8Array): LooseEnd[] {
  const firstVertexOfRoad = collected.firstVertexOfRoad.view();
  const allowed = collected.allowed.view();
  const ends: LooseEnd[] = [];
  for (let road = 0; road < collected.roadCount; road++) {
    if (allowed[2 * road] === allowed[2 * road + 1]) continue;
    const [first, last] = [firstVertexOfRoad[road], firstVertexOfRoad[road + 1] - 1];
    for (const vertex of [first, last]) {
      if (shared[vertex]) continue;
      const frame = new LocalProjection(collected.lon(vertex), collected.lat(vertex));
      const [minX, minY, maxX, maxY] = frame.toDegrees(
        [-1, -1, 1, 1].map((side) => side * WIDEST_GAP_METRES),
      );
      const travelDegrees =
        drawnDegrees(collected, Math.min(vertex, last - 1)) + (allowed[2 * road] ? 0 : 180);
      ends.push({ minX, minY, maxX, maxY, road, vertex, frame, travelDegrees, gapMetres: WIDEST_GAP_METRES });
    }
  }
  return ends;
}

/** Makes a road's nearest point the end's join, if it is the best so far. */
function tryJoin(collected: CollectedRoads, end: LooseEnd, road: number): void {
  for (const [split, metres] of nearestSplits(collected, road, end.frame, end.gapMetres)) {
    if (metres >= end.gapMetres) continue;
    const degrees = Math.abs(wrapDegrees((end.travelDegrees - drawnDegrees(collected, split.start)) % 360));
    const side = degrees < 90 ? 0 : 1;
    if (
      Math.min(degrees, 180 - degrees) > WIDEST_ANGLE_DEGREES ||
      !collected.allowed.values[2 * road + side]
    ) {
      continue;
    }
    end.gapMetres = metres;
    end.join = split;
  }
}

function drawnDegrees(collected: CollectedRoads, start: number): number {
  return bearingDegrees(
    collected.lon(start),
    collected.lat(start),
    collected.lon(start + 1),
    collected.lat(start + 1),
  );
}
