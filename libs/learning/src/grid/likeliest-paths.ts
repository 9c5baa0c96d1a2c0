import type { GridModel } from './grid-model.js';
import type { Lattice, Spot } from './lattice.js';
import { fixesOf } from './path-examples.js';
import { pathLattice } from './path-lattice.js';
import { type RouteScores, scoreRoutes, validationBatches } from './validation.js';

/** What Viterbi's algorithm scores on a model's unseen paths, knowing how they were made: about the best there is. */
export function scoreLikeliestPaths(model: GridModel, pathCount: number): RouteScores {
  const { dictionaries, index, settings } = model;
  const truth = validationBatches(model, pathCount).flat();
  const decoded = truth.map(({ fixesMetres }) => {
    const lattice = pathLattice(
      dictionaries,
      index,
      fixesOf(fixesMetres, settings.sigmaMetres),
      settings.boundMetres,
    );
    return likeliestPath(lattice, dictionaries.points.successors);
  });
  return scoreRoutes(model, truth, decoded);
}

function likeliestPath(
  { layers, fixes }: Lattice<Spot>,
  successors: readonly (readonly number[])[],
): number[] {
  type History = { path: number[]; nats: number };
  const misfit = (spot: Spot): number =>
    (spot.offsetEastMetres ** 2 + spot.offsetNorthMetres ** 2) / (2 * fixes[0].noiseMetres ** 2);
  let best = new Map<Spot, History>(
    layers[0].map((spot) => [spot, { path: [spot.point], nats: misfit(spot) }]),
  );
  for (let at = 1; at < layers.length; at++) {
    const next = new Map<Spot, History>();
    for (const [from, { path, nats }] of best) {
      const open = successors[from.point].filter((point) => !path.includes(point));
      for (const { to } of from.moves) {
        const total = nats + (open.includes(to.point) ? Math.log(open.length) + misfit(to) : Infinity);
        if (total <= (next.get(to)?.nats ?? Infinity)) {
          next.set(to, { path: [...path, to.point], nats: total });
        }
      }
    }
    best = next;
  }
  return [...best.values()].reduce((a, b) => (b.nats < a.nats ? b : a)).path;
}
