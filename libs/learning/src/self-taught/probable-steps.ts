import { type Candidate, contestsOf, joinPaths } from '@roadweave/matcher';
import type { Piece, RoadGraph } from '@roadweave/roadgraph';

/** Rarer rivals add little but time. */
const LEAST_CHANCE = 0.05;

/** One of the ways from a fix to the next, and the chance that it was taken. */
export interface ProbableStep {
  pieces: Piece[];
  chance: number;
}

/** The steps of a history on which all agree, and all rivals for the others. Counting these gives expected counts. */
export function probableStepsOf(graph: RoadGraph, history: readonly Candidate[]): ProbableStep[] {
  const sure = history.filter(({ contest }) => !contest).map((step) => ({ step, chance: 1 }));
  return [...sure, ...contestsOf(history).flatMap(({ arcs }) => arcs)]
    .filter(({ step, chance }) => chance >= LEAST_CHANCE && step.path && !step.ignoresObservation)
    .map(({ step, chance }) => ({
      pieces: joinPaths(graph, [step.previous as Candidate, step], [0, 0]).pieces,
      chance,
    }));
}
