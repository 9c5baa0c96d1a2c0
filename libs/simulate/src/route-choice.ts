import { linkOf, PROFILES, reverseOf, type RoadGraph } from '@roadweave/roadgraph';
import FlatQueue from 'flatqueue';
import { ORDINARY_DRIVER } from './driver.js';
import type { Random } from './random.js';

/** The speed at which the graph's profile drives an edge, drawn towards its speed on any road unless `faith` is 1. */
export function usualMetresPerSecond(graph: RoadGraph, edge: number, faith = 1): number {
  const { fallbackSpeedKmh } = PROFILES[graph.profile];
  return (
    (faith * (graph.arrays.edgeSpeedKmh[edge] || fallbackSpeedKmh) + (1 - faith) * fallbackSpeedKmh) / 3.6
  );
}

/**
 * Drives from a state to some place about `seconds` away, by what this driver takes to be the quickest legal way.
 *
 * @returns The states passed, without the first; fewer where the network ends sooner.
 */
export function chooseRoute(
  graph: RoadGraph,
  start: number,
  seconds: number,
  random: Random,
  driver = ORDINARY_DRIVER,
): number[] {
  const { edgeHead, firstExitOfNode, exits, linkReluctance } = graph.arrays;
  const tastes = new Map<number, number>();
  const secondsOn = (edge: number): number => {
    const road = graph.roadOf(edge);
    let taste = tastes.get(road);
    if (taste === undefined) tastes.set(road, (taste = Math.exp(driver.tasteSpread * random.normal())));
    const feltMetres = graph.edgeMetres(edge) * (1 + linkReluctance[linkOf(edge)] * driver.minorRoadDislike);
    return (taste * feltMetres) / usualMetresPerSecond(graph, edge, driver.faithInSpeeds);
  };

  const reached = new Map([[start, { seconds: 0, from: -1 }]]);
  const queue = new FlatQueue<number>();
  queue.push(start, 0);
  let [end, endSeconds] = [start, 0];
  while (queue.length > 0 && endSeconds < seconds) {
    const elapsed = queue.peekValue() as number;
    const state = queue.pop() as number;
    if (reached.get(state)?.seconds !== elapsed) continue;
    end = state;
    endSeconds = elapsed;
    const edge = graph.edgeOfState(state);
    for (let exit = firstExitOfNode[edgeHead[edge]]; exit < firstExitOfNode[edgeHead[edge] + 1]; exit++) {
      const nextEdge = exits[exit];
      const next = graph.stateAfter(state, nextEdge);
      const turnsRound = nextEdge === reverseOf(edge);
      if (next < 0 || !graph.isLegal(nextEdge) || (turnsRound && state !== start)) continue;
      const turnSeconds = turnsRound
        ? driver.uTurnSeconds
        : driver.turnSeconds * graph.rightAnglesBetween(edge, nextEdge) ** 2;
      const changes = linkReluctance[linkOf(nextEdge)] !== linkReluctance[linkOf(edge)];
      const arrival = elapsed + turnSeconds + (changes ? driver.changeSeconds : 0) + secondsOn(nextEdge);
      if (arrival >= (reached.get(next)?.seconds ?? Infinity)) continue;
      reached.set(next, { seconds: arrival, from: state });
      queue.push(next, arrival);
    }
  }

  // Or every long drive on a small network would end at its one most remote place.
  if (driver.roams && endSeconds < seconds) end = random.pick([...reached.keys()]);

  const states: number[] = [];
  for (let state = end; state !== start; state = reached.get(state)?.from as number) states.push(state);
  return states.reverse();
}
