import { LocalProjection } from '@roadweave/geom';
import type { RoadGraph } from '@roadweave/roadgraph';
import { GpsError } from './gps-error.js';
import type { Random } from './random.js';
import { chooseRoute } from './route-choice.js';

/** A fix, and the edge on which it was taken. */
export interface KnownFix {
  lon: number;
  lat: number;
  edge: number;
}

export interface SpacedFixesOptions {
  count: number;
  /** The mean distance driven between fixes. */
  spacingMetres: number;
  sigmaMetres: number;
}

const METRES_PER_SECOND = 10;
const ERRAND = { leastSeconds: 50, mostSeconds: 120 };

/** Fixes along a drive, which fall anywhere between the road's vertices. Gives fewer where the drive gets stuck. */
export function driveSpacedFixes(
  graph: RoadGraph,
  { count, spacingMetres, sigmaMetres }: SpacedFixesOptions,
  random: Random,
): KnownFix[] {
  const error = new GpsError({ sigmaMetres, jitterShare: random.uniform() }, random);
  const lonLat = new Float64Array(2);
  const fixes: KnownFix[] = [];
  let states = [random.below(graph.edgeCount)];
  if (!graph.isLegal(states[0])) return fixes;
  let metres = random.uniform() * graph.edgeMetres(states[0]);
  while (states.length > 0 && fixes.length < count) {
    const edge = graph.edgeOfState(states[0]);
    if (metres > graph.edgeMetres(edge)) {
      metres -= graph.edgeMetres(edge);
      const seconds = random.between(ERRAND.leastSeconds, ERRAND.mostSeconds);
      states = states.length > 1 ? states.slice(1) : chooseRoute(graph, states[0], seconds, random);
      continue;
    }
    graph.locate(edge, metres, lonLat);
    const offset = error.next(spacingMetres / METRES_PER_SECOND);
    const [lon, lat] = new LocalProjection(lonLat[0], lonLat[1]).toDegrees(offset);
    fixes.push({ lon, lat, edge });
    metres += spacingMetres * random.between(0.4, 1.6);
  }
  return fixes;
}
