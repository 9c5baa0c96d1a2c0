import { norm, RADIANS_PER_DEGREE } from '@roadweave/geom';
import { LinkIndex, Probe, type RoadGraph } from '@roadweave/roadgraph';
import { FleetHabits, HALF_RARE_TRIPS, rarityOf } from '../lattice/fleet-habits.js';
import type { ProbableStep } from './probable-steps.js';

/** A fix vouches for the route about this far on either side. The rest is the matcher's own guess. */
const SEEN_METRES = 60;
/** A road with this share of the fleet's typical traffic is half as rare as one with none. */
const HALF_RARE_SHARE = 0.1;
/**
 * Fixes cannot always tell a usual road from one that runs beside it. So that one keeps only a share of its greater
 * rarity, or the busier of the two would draw in the other's traffic.
 */
const BESIDE = { metres: 22, leastCosine: 0.85, keptShare: 0.15, mostRarity: 0.6, places: [0.25, 0.75] };

/** Adds up what routes saw, less the one that saw most: a wrong match must not vouch for itself. */
class Sightings {
  private readonly sums = new Map<number, { all: number; most: number; route: number; ofRoute: number }>();

  add(key: number, route: number, passes: number): void {
    let sum = this.sums.get(key);
    if (!sum) this.sums.set(key, (sum = { all: 0, most: 0, route, ofRoute: 0 }));
    sum.ofRoute = passes + (sum.route === route ? sum.ofRoute : 0);
    sum.route = route;
    sum.all += passes;
    sum.most = Math.max(sum.most, sum.ofRoute);
  }

  passes(): [key: number, passes: number][] {
    return Array.from(this.sums, ([key, { all, most }]) => [key, all - most]);
  }
}

/** Counts roads and turns only near the fixes, and weighs those places so that the counts still estimate passes. */
export function seenHabits(graph: RoadGraph, routes: readonly ProbableStep[][]): FleetHabits {
  const [edges, turns] = [new Sightings(), new Sightings()];
  routes.forEach((route, number) => {
    for (const { pieces, chance } of route) {
      const metres = pieces.reduce((sum, { fromMetres, toMetres }) => sum + toMetres - fromMetres, 0);
      if (!(metres > 0)) continue;
      const weight = (chance * metres) / (2 * SEEN_METRES * -Math.expm1(-metres / SEEN_METRES));
      let doneMetres = 0;
      let [behind, ahead] = [1, Math.exp(-metres / SEEN_METRES)];
      pieces.forEach(({ edge, fromMetres, toMetres }, at) => {
        if (at > 0) {
          turns.add(pieces[at - 1].edge * graph.edgeCount + edge, number, weight * (behind + ahead));
        }
        const before = ahead - behind;
        doneMetres += toMetres - fromMetres;
        [behind, ahead] = [
          Math.exp(-doneMetres / SEEN_METRES),
          Math.exp((doneMetres - metres) / SEEN_METRES),
        ];
        edges.add(
          edge,
          number,
          (weight * SEEN_METRES * (ahead - behind - before)) / (graph.edgeMetres(edge) || 1),
        );
      });
    }
  });

  const habits = new FleetHabits(graph);
  const edgePasses = edges.passes();
  const tripsPerPass = HALF_RARE_TRIPS / (HALF_RARE_SHARE * typicalPasses(graph, edgePasses));
  if (!Number.isFinite(tripsPerPass)) return habits;
  const rarities = new Map(edgePasses.map(([edge, passes]) => [edge, rarityOf(passes * tripsPerPass)]));
  for (const [edge, rarity] of withRoadsBeside(graph, rarities)) habits.setRarity(edge, rarity);
  for (const [key, passes] of turns.passes()) {
    const trips = Math.round(passes * tripsPerPass);
    if (trips > 0) habits.countTurn(Math.floor(key / graph.edgeCount), key % graph.edgeCount, trips);
  }
  return habits;
}

/** The traffic on the road where the fleet drives an average metre. */
function typicalPasses(graph: RoadGraph, edgePasses: readonly [number, number][]): number {
  const moment = (power: number): number =>
    edgePasses.reduce((sum, [edge, passes]) => sum + graph.edgeMetres(edge) * passes ** power, 0);
  return moment(2) / moment(1);
}

function withRoadsBeside(graph: RoadGraph, rarities: ReadonlyMap<number, number>): Map<number, number> {
  const [index, probe, lonLat] = [new LinkIndex(graph), new Probe(graph), new Float64Array(2)];
  const eased = new Map(rarities);
  for (const [edge, rarity] of rarities) {
    for (const share of rarity < BESIDE.mostRarity ? BESIDE.places : []) {
      const metres = share * graph.edgeMetres(edge);
      graph.locate(edge, metres, lonLat);
      probe.moveTo(lonLat[0], lonLat[1]);
      for (const link of index.near(lonLat[0], lonLat[1], BESIDE.metres)) {
        probe.projectOnto(link);
        const isAbreast = probe.alongMetres > 0 && probe.alongMetres < graph.edgeMetres(2 * link) - 0.01;
        if (!isAbreast || norm(probe.eastMetres, probe.northMetres) > BESIDE.metres) continue;
        const degrees = graph.bearingAt(2 * link, probe.alongMetres) - graph.bearingAt(edge, metres);
        const cosine = Math.cos(degrees * RADIANS_PER_DEGREE);
        if (Math.abs(cosine) < BESIDE.leastCosine) continue;
        const other = 2 * link + Number(cosine < 0);
        const own = rarity + BESIDE.keptShare * ((rarities.get(other) ?? 1) - rarity);
        eased.set(other, Math.min(eased.get(other) ?? 1, own));
      }
    }
  }
  return eased;
}
