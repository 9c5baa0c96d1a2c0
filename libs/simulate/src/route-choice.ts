import { edgesAfter, linkOf, PROFILES, reverseOf, type RoadGraph } from '@roadweave/roadgraph';
import FlatQueue from 'flatqueue';
import type { Random } from './random.js';

/** What a driver feels a right-angle turn to cost. */
const TURN_SECONDS = 8;
const U_TURN_SECONDS = 40;
/** Drivers know things that the map does not: each judges a road's time with this much error, as a logarithm. */
const TASTE_SPREAD = 0.35;

/** The speed at which the graph's profile drives an edge. */
export function usualMetresPerSecond(graph: RoadGraph, edge: number): number {
  return (graph.arrays.edgeSpeedKmh[edge] || PROFILES[graph.profile].fallbackSpeedKmh) / 3.6;
}

/**
 * Drives from a state to some place about `seconds` away, by what this driver takes to be the quickest legal way.
 *
 * @returns The states passed, without the first; fewer where the network ends sooner.
 */
export function chooseRoute(graph: RoadGraph, start: number, seconds: number, random: Random): number[] {
  const tastes = new Map<number, number>();
  const secondsOn = (edge: number): number => {
    const road = graph.roadOf(edge);
    if (!tastes.has(road)) tastes.set(road, Math.exp(TASTE_SPREAD * random.normal()));
    const feltMetres = graph.edgeMetres(edge) * (1 + graph.arrays.linkReluctance[linkOf(edge)] / 2);
    return ((tastes.get(road) as number) * feltMetres) / usualMetresPerSecond(graph, edge);
  };

  const reached = new Map([[start, { seconds: 0, from: -1 }]]);
  const queue = new FlatQueue<number>();
  queue.push(start, 0);
  let end = start;
  while (queue.length > 0 && (reached.get(end)?.seconds ?? 0) < seconds) {
    const elapsed = queue.peekValue() as number;
    const state = queue.pop() as number;
    if (reached.get(state)?.seconds !== elapsed) continue;
    end = state;
    const edge = graph.edgeOfState(state);
    for (const nextEdge of edgesAfter(graph.arrays, edge)) {
      const next = graph.stateAfter(state, nextEdge);
      const turnsRound = nextEdge === reverseOf(edge);
      if (next < 0 || !graph.isLegal(nextEdge) || (turnsRound && state !== start)) continue;
      const turnSeconds = turnsRound
        ? U_TURN_SECONDS
        : TURN_SECONDS * graph.rightAnglesBetween(edge, nextEdge) ** 2;
      const arrival = elapsed + turnSeconds + secondsOn(nextEdge);
      if (arrival >= (reached.get(next)?.seconds ?? Infinity)) continue;
      reached.set(next, { seconds: arrival, from: state });
      queue.push(next, arrival);
    }
  }

  const states: number[] = [];
  for (let state = end; state !== start; state = reached.get(state)?.from as number) states.push(state);
  return states.reverse();
}
