import { type Candidate, joinPaths, type Route } from '@roadweave/matcher';
import type { Piece, RoadGraph } from '@roadweave/roadgraph';

/** A connected drive, with the time of each fix that placed it; `NaN` without a clock. */
export interface TimedRoute extends Route {
  seconds: number[];
}

/** The connected drives in a history. */
export function timedRoutesOf(graph: RoadGraph, history: readonly Candidate[]): TimedRoute[] {
  const runs: Candidate[][] = [];
  for (const candidate of history) {
    if (!candidate.path) runs.push([]);
    if (candidate.isOnRoad && !candidate.ignoresObservation) runs[runs.length - 1].push(candidate);
  }
  return runs
    .filter((run) => run.length > 1)
    .map((run) => ({
      ...joinPaths(graph, run, [0, 0]),
      seconds: run.map(({ observation }) => observation.seconds),
    }));
}

/** The way from one fix to the next. Where a fix lies inside an edge, two steps share that edge. */
export interface Step {
  pieces: Piece[];
  metres: number;
  seconds: number;
}

export function* stepsOf({
  pieces,
  pieceStartsMetres,
  observedMetres,
  seconds,
}: TimedRoute): Generator<Step> {
  for (let to = 1, at = 0; to < observedMetres.length; to++) {
    const [startMetres, endMetres] = [observedMetres[to - 1], observedMetres[to]];
    const own: Piece[] = [];
    for (; ; at++) {
      const { edge, fromMetres, toMetres } = pieces[at];
      const shiftMetres = fromMetres - pieceStartsMetres[at];
      own.push({
        edge,
        fromMetres: Math.max(fromMetres, startMetres + shiftMetres),
        toMetres: Math.min(toMetres, endMetres + shiftMetres),
      });
      if (pieceStartsMetres[at + 1] >= endMetres || at + 1 === pieces.length) break;
    }
    yield { pieces: own, metres: endMetres - startMetres, seconds: seconds[to] - seconds[to - 1] };
  }
}
