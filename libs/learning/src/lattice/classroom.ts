import type { Trace } from '@roadweave/core';
import { Tutor, type TwoPassMatcher } from '@roadweave/matcher';
import type { RoadGraph } from '@roadweave/roadgraph';
import type { Lesson } from './descent.js';
import type { EdgeRoute } from './fleet-habits.js';
import type { LatticeModel } from './lattice-model.js';

/** Makes lessons for one model, from traces on one map. */
export class Classroom {
  private readonly matcher: TwoPassMatcher;
  private readonly tutor: Tutor;

  constructor(
    graph: RoadGraph,
    private readonly model: LatticeModel,
  ) {
    this.matcher = model.matcherOn(graph);
    this.tutor = new Tutor(graph, model.fleet?.habits);
  }

  /** @param route - The true one. In a fleet's model, it must be among those that the habits have counted. */
  lessonsOf(trace: Trace, route: EdgeRoute): Lesson[] {
    const habits = this.model.fleet?.habits;
    const trueEdges = new Set(route.flat());
    return this.matcher.sketch(trace).map((sketch) => ({
      ...sketch,
      gradient: () => {
        // A new trip is not among the habits, so a model that saw its own would trust them too much.
        habits?.count(route, -1);
        const gradient = this.tutor.gradient(sketch.observations, sketch.slackSeconds, trueEdges);
        habits?.count(route, 1);
        return gradient;
      },
    }));
  }
}
