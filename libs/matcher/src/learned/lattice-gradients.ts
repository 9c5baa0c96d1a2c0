import type { Observation } from '../fixes/observation.js';
import type { Arc, Candidate } from '../lattice/candidate.js';
import { FACTOR_NAMES } from '../lattice/factors.js';
import { traitsOf } from '../lattice/sparse-factors.js';
import { availableSeconds, metresApart } from '../lattice/step-costs.js';
import { contestsOf, weighArcs } from '../posterior/contest.js';
import { strayMetresOf } from './stray-metres.js';
import { OUTPUT_COUNT, WeighingDecoder } from './weighing-decoder.js';

/** The truth is taken as evidence of one nat against a path for this many stray metres. */
const STRAY_METRES_PER_NAT = 150;
/** A factor is nudged by this share to see what it does to a cost. Arcs that move the loss less than `LEAST_SLOPE` are spared that. */
const NUDGE = 0.01;
const LEAST_SLOPE = 0.005;

/**
 * Tells how each step's outputs should change for the true route to be likelier.
 *
 * The loss is its negative log likelihood in the lattice. So the slope for an arc's cost is its chance given the truth,
 * less its chance without. The truth is soft evidence, so a route that the lattice lacks is learnt from those nearest to it.
 */
export class LatticeGradients extends WeighingDecoder {
  /** The loss's gradient for the weights of paths, with a row of {@link OUTPUT_COUNT} for each step of the likeliest history. */
  ofPathWeights(history: readonly Candidate[], trueEdges: readonly number[]): Float32Array {
    return this.gradient(history, trueEdges);
  }

  /** The same for the factors too, which need a search of their own. */
  ofAll(
    observations: readonly Observation[],
    slackSeconds: number,
    trueEdges: readonly number[],
  ): Float32Array {
    for (const observation of observations) observation.factors = observation.factors.slice();
    return this.gradient(this.decodeUnweighed(observations, slackSeconds), trueEdges, slackSeconds);
  }

  /** The traits of the step that leads to each observation. */
  traitsOf(observations: readonly Observation[]): number[][] {
    return observations.map((observation, at) => {
      this.costs.prepare(observations[Math.max(0, at - 1)], observation);
      return traitsOf(this.costs.kind);
    });
  }

  /** What the search charged for a step, less the terms that no factor changes. */
  price(candidate: Candidate, slackSeconds: number): number {
    const { costs, edgeCosts } = this;
    const { observation, previous, offsetEastMetres, offsetNorthMetres } = candidate;
    costs.prepare(previous?.observation ?? observation, observation);
    if (!candidate.isOnRoad) return costs.offRoad(observation);
    if (candidate.ignoresObservation) return costs.outlier;
    const misfit = costs.distance(candidate.distanceMetres ** 2);
    if (!previous || !candidate.path) return misfit;

    let cost = candidate.turnedRound ? edgeCosts.uTurn(costs.turnsAtWaypoint) : 0;
    let [metres, briskSeconds] = [0, 0];
    for (const path = this.path.of(candidate); path.next();) {
      if (path.lastEdge >= 0) cost += edgeCosts.turn(path.lastEdge, path.edge, path.exitCount);
      cost += path.metres * edgeCosts.perMetre(path.edge);
      metres += path.metres;
      briskSeconds += path.metres * edgeCosts.briskSecondsPerMetre(path.edge);
    }
    const straightMetres = metresApart(previous.anchor, observation);
    const squareChange =
      (offsetEastMetres - previous.offsetEastMetres) ** 2 +
      (offsetNorthMetres - previous.offsetNorthMetres) ** 2;
    return (
      misfit +
      cost -
      costs.perMetre * straightMetres +
      costs.shortfall(straightMetres - metres) +
      costs.overspeed(briskSeconds, availableSeconds(previous.anchor, observation, slackSeconds)) +
      costs.offsetChange(squareChange)
    );
  }

  /** @param slackSeconds - Without it, the factors are left out. */
  private gradient(
    history: readonly Candidate[],
    trueEdges: readonly number[],
    slackSeconds?: number,
  ): Float32Array {
    const gradient = new Float32Array(history.length * OUTPUT_COUNT);
    const rows = new Map<Arc, Float32Array>();
    this.weigh(history, (arc, row) => rows.set(arc, row.slice()));
    const strayMetres = strayMetresOf(history, trueEdges, this.path);
    for (const { arcs, start } of contestsOf(history)) {
      const told = arcs.map((arc) => ({ ...arc, nats: arc.nats + strayMetres(arc) / STRAY_METRES_PER_NAT }));
      weighArcs({ arcs: told, start });
      arcs.forEach((arc, number) => {
        const slope = told[number].chance - arc.chance;
        const add = (values: Float32Array | undefined, first: number): void =>
          values?.forEach((value, at) => (gradient[arc.at * OUTPUT_COUNT + first + at] += slope * value));
        add(rows.get(arc), FACTOR_NAMES.length);
        if (slackSeconds === undefined || Math.abs(slope) < LEAST_SLOPE) return;
        add(
          slopesOf(() => this.price(arc.step, slackSeconds), arc.step.observation.factors),
          0,
        );
      });
    }
    return gradient;
  }
}

/** How a value changes with the logarithm of each factor that it reads. */
function slopesOf(value: () => number, factors: Float32Array): Float32Array {
  const unnudged = value();
  return factors.map((factor, at) => {
    factors[at] = factor * (1 + NUDGE);
    const slope = (value() - unnudged) / NUDGE;
    factors[at] = factor;
    return slope;
  });
}
