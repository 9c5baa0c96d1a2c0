import { InputError } from '@roadweave/core';
import { type Piece, type RoadGraph, wholeEdge } from '@roadweave/roadgraph';
import type { Driver } from './driver.js';
import type { Random } from './random.js';
import { chooseRoute } from './route-choice.js';

/** A route, and who drives it. */
export interface Journey {
  driver: Driver;
  pieces: Piece[];
  /** The pieces at whose end an errand starts or ends. */
  calls: number[];
}

const WORTHWHILE_METRES = 500;
const MOST_ATTEMPTS = 30;

/** A legal route from the middle of one edge to the middle of another. A start on an island is tried again. */
export function chooseErrands(graph: RoadGraph, driver: Driver, random: Random): Journey {
  const metresOf = (edges: number[]): number => edges.reduce((sum, edge) => sum + graph.edgeMetres(edge), 0);
  let [longest, longestCalls]: number[][] = [[], []];
  for (let attempt = 0; attempt < MOST_ATTEMPTS && metresOf(longest) < WORTHWHILE_METRES; attempt++) {
    let states = [random.below(graph.edgeCount)];
    if (!graph.isLegal(states[0])) continue;
    const calls = [0];
    for (let errands = 1 + random.below(driver.mostErrands); errands > 0; errands--) {
      const seconds = random.between(driver.leastErrandSeconds, driver.mostErrandSeconds);
      states = states.concat(chooseRoute(graph, states[states.length - 1], seconds, random, driver));
      calls.push(states.length - 1);
    }
    const edges = states.map((state) => graph.edgeOfState(state));
    if (metresOf(edges) > metresOf(longest)) [longest, longestCalls] = [edges, calls];
  }
  if (longest.length === 0) throw new InputError('the network has no road long enough to drive on');

  const pieces = longest.map((edge) => wholeEdge(graph, edge));
  pieces[0].fromMetres = random.between(0.1, 0.45) * pieces[0].toMetres;
  pieces[pieces.length - 1].toMetres *= random.between(0.55, 0.9);
  return { driver, pieces, calls: longestCalls };
}
