import type { Trace } from '@roadweave/core';
import type { Matcher } from '@roadweave/matcher';
import { type ModelContents, startWasm } from '@roadweave/model';
import type { RoadGraph } from '@roadweave/roadgraph';
import { GridMatcher } from '../grid/grid-matcher.js';
import { GridModel, type ModelDescription } from '../grid/grid-model.js';
import { type LatticeDescription, LatticeModel } from '../lattice/lattice-model.js';

/** A matcher of either method. */
export interface MethodMatcher extends Pick<Matcher, 'match' | 'matchAll'> {
  /** The number of a trace's fixes that have a position, but no cell in a grid model. */
  countOutsideGrid?(trace: Trace): number;
  /** Frees a model's weights, which the garbage collector cannot do. */
  dispose?(): void;
}

type NeuralModel = ModelContents<ModelDescription | LatticeDescription>;
type Restored = { matcher: Matcher } & Pick<MethodMatcher, 'countOutsideGrid' | 'dispose'>;

/** Matching is always on wasm: its batches are too small for a GPU, and the results are the same everywhere. */
export async function startModel(graph: RoadGraph, saved: NeuralModel): Promise<MethodMatcher> {
  const onWasm = await startWasm();
  const { matcher, ...rest } = onWasm(() => restore(graph, saved));
  return {
    ...rest,
    match: (trace, options) => onWasm(() => matcher.match(trace, options)),
    matchAll: (traces, options) => onWasm(() => matcher.matchAll(traces, options)),
  };
}

function restore(graph: RoadGraph, { description, arrays }: NeuralModel): Restored {
  if (description.head === 'lattice') {
    const model = LatticeModel.restore(graph, { description, arrays });
    return { matcher: model.matcherOn(graph), dispose: () => model.dispose() };
  }
  const model = GridModel.restore(graph, { description, arrays });
  const { grid, projection } = model.dictionaries;
  const isOutside = (lon: number, lat: number): boolean =>
    Number.isFinite(lon + lat) && !grid.contains(projection.eastMetres(lon), projection.northMetres(lat));
  return {
    matcher: new GridMatcher(model),
    countOutsideGrid: ({ lons, lats }) =>
      lons.reduce((count, lon, fix) => count + Number(isOutside(lon, lats[fix])), 0),
    dispose: () => model.dispose(),
  };
}
