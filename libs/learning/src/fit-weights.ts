import type { Weights } from '@roadweave/matcher';

/** The weights so far, and how well they do. */
export interface Fit {
  weights: Weights;
  loss: number;
}

/** Each round tries every weight this many times larger and smaller. */
const FACTORS = [2, 2, 1.5];
/** A change must lower the loss by this share. On a few thousand drives less is chance, and does not carry over to others. */
const LEAST_GAIN = 0.01;

/**
 * Minimises a loss by changing one weight at a time. The loss that matters, wrong metres, has no gradient,
 * and the search needs none. Yields the start, then the fit after each round.
 */
export function* fitWeights(start: Readonly<Weights>, lossOf: (weights: Weights) => number): Generator<Fit> {
  let best: Fit = { weights: { ...start }, loss: lossOf(start) };
  yield best;
  for (const factor of FACTORS) {
    for (const name of Object.keys(start) as (keyof Weights)[]) {
      for (const change of [factor, 1 / factor]) {
        const weights = { ...best.weights, [name]: Number((best.weights[name] * change).toPrecision(3)) };
        const loss = lossOf(weights);
        if (loss >= best.loss * (1 - LEAST_GAIN)) continue;
        best = { weights, loss };
        break;
      }
    }
    yield best;
  }
}
