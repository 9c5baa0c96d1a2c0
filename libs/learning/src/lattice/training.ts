import type { Trace } from '@roadweave/core';
import {
  FACTOR_NAMES,
  LatticeGradients,
  OUTPUT_COUNT,
  PATH_FEATURE_COUNT,
  setOutputs,
  type TripFeatures,
} from '@roadweave/matcher';
import { LatticeTrainer } from '@roadweave/model';
import type { RoadGraph } from '@roadweave/roadgraph';
import { rateFactor } from '../schedule.js';
import type { EdgeRoute } from './fleet-habits.js';
import type { LatticeModel } from './lattice-model.js';
import { WindowedTrips } from './windows.js';

/** A trip, and what tells the gradient of its loss once its observations have the model's outputs. */
export interface TrainingExample extends TripFeatures {
  gradient(): Float32Array;
}

/** How hard each output is pulled towards 0, which keeps it there wherever the drives say little. */
const PULL = { factor: 0.004, pathWeight: 0.0002 };

/** How long and how fast to learn. */
interface TrainingPlan {
  batchCount: number;
  learningRate: number;
  /** Ends it sooner. Only without this is the result the same on any machine. */
  mostSeconds?: number;
}

/** How far training has come. Training changes it after each batch. */
export interface TrainingState {
  trainer: LatticeTrainer;
  batch: number;
  seconds: number;
}

export const startState = (model: LatticeModel): TrainingState => ({
  trainer: new LatticeTrainer(model.network),
  batch: 0,
  seconds: 0,
});

/** Of those that are open. Few of them give much gradient, so a batch needs many. */
export const BATCH_STEPS = 600;

/**
 * Gives the function that makes a model's examples from a trace on one map and its true route. In a fleet's model,
 * that route must be among those that the habits have counted.
 */
export function exampleMaker(
  graph: RoadGraph,
  model: LatticeModel,
): (trace: Trace, route: EdgeRoute) => TrainingExample[] {
  const habits = model.fleet?.habits;
  const matcher = model.matcherOn(graph);
  const gradients = new LatticeGradients(graph, { habits });
  return (trace, route) => {
    const trueEdges = route.flat();
    return matcher.describe(trace).map((trip) => ({
      ...trip,
      gradient: () => {
        // Without habits, changing the search's costs gains too little for a second search.
        if (!habits) return gradients.ofPathWeights(trip.history, trueEdges);
        // A new trip is not among the habits, so a model that saw its own would trust them too much.
        habits.count(route, -1);
        const gradient = gradients.ofAll(trip.observations, trip.slackSeconds, trueEdges);
        habits.count(route, 1);
        return gradient;
      },
    }));
  };
}

/**
 * Trains a model, and yields the share done after each batch.
 *
 * @param drawExamples - Gives those of one more trace.
 */
export function* trainLattice(
  model: LatticeModel,
  drawExamples: () => TrainingExample[],
  { batchCount, learningRate, mostSeconds = Infinity }: TrainingPlan,
  state = startState(model),
): Generator<number> {
  const { trainer } = state;
  const startMs = performance.now() - 1000 * state.seconds;
  const share = (): number => Math.max(state.batch / batchCount, state.seconds / mostSeconds);
  try {
    while (share() < 1) {
      const examples = drawBatch(drawExamples);
      const windowed = WindowedTrips.of(examples, model.network.shape.windowSteps);
      const gradientAt = (outputs: Float32Array): Float32Array => {
        const own = windowed.emptyRows(OUTPUT_COUNT);
        windowed.sortByTrip(outputs, own);
        return windowed.sortByRow(
          examples.map((example, at) => gradientOf(example, own[at])),
          OUTPUT_COUNT,
        );
      };
      trainer.step(model.inputOf(windowed), gradientAt, learningRate * rateFactor(state.batch, share()));
      state.batch++;
      state.seconds = (performance.now() - startMs) / 1000;
      yield Math.min(1, share());
    }
  } finally {
    trainer.optimiser.dispose();
  }
}

function drawBatch(drawExamples: () => TrainingExample[]): TrainingExample[] {
  const examples: TrainingExample[] = [];
  for (let steps = 0; steps < BATCH_STEPS;) {
    for (const example of drawExamples()) {
      examples.push(example);
      steps += example.open.reduce((count, isOpen) => count + isOpen, 1);
    }
  }
  return examples;
}

/** The gradient of the loss with respect to an example's outputs. */
function gradientOf(example: TrainingExample, outputs: Float32Array): Float32Array {
  setOutputs(example, outputs, PATH_FEATURE_COUNT);
  return example
    .gradient()
    .map(
      (slope, at) =>
        slope + outputs[at] * (at % OUTPUT_COUNT < FACTOR_NAMES.length ? PULL.factor : PULL.pathWeight),
    );
}
