import { type PartFlag, STATUS_CODE, type TraceMatch } from '@roadweave/core';
import { boundsOf, LocalProjection, significantVertices } from '@roadweave/geom';
import type { FixRule } from '@roadweave/matcher';
import { edgesAfter, reverseOf, type RoadGraph, SAME_PLACE_METRES } from '@roadweave/roadgraph';
import type { JoinedNetwork } from '../shared-network.js';
import { traceOf } from '../trace-of.js';
import { Itinerary, type Place } from './itinerary.js';
import { admission, type SnapLimits, Snapper } from './snapping.js';

/** A fix, with what its sender knows and demands of it. */
export interface GuidedFix extends SnapLimits {
  lon: number;
  lat: number;
  time?: number;
  /** The standard deviation of its error. */
  sigmaMetres?: number;
}

/** An unbroken route along the roads, with at least two fixes on it. */
export interface GuidedRoute<Fix> {
  itinerary: Itinerary;
  confidence: number;
  flags: PartFlag[];
  /** In order, and none behind the one before. `alternatives` counts where else later fixes might put it. */
  stations: { fix: Fix; metres: number; alternatives: number }[];
}

/** The range of errors that the weights are fitted for. */
const SIGMA_METRES = { least: 5, most: 80 };
/** How far the matcher looks for a fix's road: as a rule, and at the largest error. */
const REACH_METRES = { usual: 200, most: 480 };
/** An overview may stray by this share of its extent, which is two pixels on a screen, and always by these metres. */
const OVERVIEW_TOLERANCE = { share: 1 / 500, metres: 1 };

/** Matching as a router sees it: with demands on single fixes, and routes of segments and junctions. */
export class Guide {
  readonly snapper: Snapper;

  constructor(private readonly joined: JoinedNetwork) {
    this.snapper = new Snapper(joined.network.graph);
  }

  /** Whether any road keeps to a fix's limits. */
  canSnap(fix: GuidedFix): boolean {
    const withinMetres = Math.min(fix.withinMetres ?? REACH_METRES.usual, REACH_METRES.most);
    return this.snapper.nearest(fix.lon, fix.lat, 1, { ...fix, withinMetres, anyRoad: true }).length > 0;
  }

  /** A fix that cannot be put on a route within its limits is left out. */
  match<Fix extends GuidedFix>(given: readonly Fix[]): GuidedRoute<Fix>[] {
    let attempt = this.attempt(given, new Set());
    // Thinning hides most fixes from the lattice. Those whose limits went unmet are shown to it, if they can be met.
    const unmet = given.filter((_, at) => attempt.rules[at]?.admits && !attempt.isPlaced[at]);
    if (unmet.length > 0) {
      const hopeless = new Set(unmet.filter((fix) => !this.canSnap(fix)));
      attempt = this.attempt(
        given.filter((fix) => !hopeless.has(fix)),
        new Set(unmet),
      );
    }

    const { fixes, match, isPlaced } = attempt;
    const snapped = match.fixes as Snapped;
    const stationsByPart = match.parts.map((): GuidedRoute<Fix>['stations'] => []);
    fixes.forEach((fix, at) => {
      if (!isPlaced[at]) return;
      const stations = stationsByPart[snapped.parts[at]];
      const metres = Math.max(snapped.routeMetres[at], stations.at(-1)?.metres ?? 0);
      stations.push({ fix, metres, alternatives: snapped.alternatives[at] });
    });
    return match.parts.flatMap(({ confidence, flags }, part) => {
      const stations = stationsByPart[part];
      if (stations.length < 2) return [];
      return {
        itinerary: new Itinerary(this.joined.network.graph, snapped.pieces[part]),
        confidence,
        flags,
        stations,
      };
    });
  }

  private attempt<Fix extends GuidedFix>(fixes: readonly Fix[], pinned: ReadonlySet<Fix>): Attempt<Fix> {
    const { graph } = this.joined.network;
    const rules = fixes.map((fix): FixRule | undefined => {
      const admits = admission(graph, fix);
      const { sigmaMetres } = fix;
      const noiseMetres =
        sigmaMetres === undefined
          ? undefined
          : Math.min(SIGMA_METRES.most, Math.max(SIGMA_METRES.least, sigmaMetres));
      return admits || noiseMetres ? { admits, noiseMetres, pinned: pinned.has(fix) } : undefined;
    });
    const match = this.joined.match(traceOf('', fixes), {
      fixes: true,
      rules: rules.some(Boolean) ? rules : undefined,
    });
    const { edges, edgeMetres, lons, lats } = match.fixes as Snapped;
    const isPlaced = fixes.map(({ lon, lat }, at) => {
      if (match.statuses[at] !== STATUS_CODE.matched) return false;
      const admits = rules[at]?.admits;
      if (!admits) return true;
      const plane = new LocalProjection(lon, lat);
      const [eastMetres, northMetres] = [plane.eastMetres(lons[at]), plane.northMetres(lats[at])];
      // A fix at a junction lies on all of its roads.
      const others = edgesMeetingAt(graph, edges[at], edgeMetres[at]);
      return [[edges[at], edgeMetres[at]], ...others].some(([edge, metres]) =>
        admits(edge, metres, eastMetres, northMetres),
      );
    });
    return { fixes, rules, match, isPlaced };
  }
}

type Snapped = NonNullable<TraceMatch['fixes']>;

interface Attempt<Fix> {
  fixes: readonly Fix[];
  rules: (FixRule | undefined)[];
  match: TraceMatch;
  /** Whether each fix is on a route, within its limits. */
  isPlaced: boolean[];
}

/** If a place is the start of its edge, the ends of the edges that lead there; if the end, the starts of those that leave. */
function edgesMeetingAt(graph: RoadGraph, edge: number, metres: number): [number, number][] {
  const onward = (from: number): number[] =>
    edgesAfter(graph.arrays, from).filter((next) => next !== reverseOf(from));
  if (metres > graph.edgeMetres(edge) - SAME_PLACE_METRES) return onward(edge).map((next) => [next, 0]);
  return metres < SAME_PLACE_METRES
    ? onward(reverseOf(edge)).map((next) => [reverseOf(next), graph.edgeMetres(next)])
    : [];
}

/** Leaves out of each line the vertices that would not show on a map of them all. */
export function simplifiedForOverview(lines: readonly Place[][]): Place[][] {
  const plane = new LocalProjection(...lines[0][0]);
  const planar = lines.map((line) => {
    const xyMetres = new Float64Array(2 * line.length);
    line.forEach(([lon, lat], at) => {
      xyMetres[2 * at] = plane.eastMetres(lon);
      xyMetres[2 * at + 1] = plane.northMetres(lat);
    });
    return xyMetres;
  });
  const tolerance = Math.max(OVERVIEW_TOLERANCE.metres, OVERVIEW_TOLERANCE.share * boundsOf(planar).extent);
  return lines.map((line, at) => significantVertices(planar[at], tolerance).map((vertex) => line[vertex]));
}
