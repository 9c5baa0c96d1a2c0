import type { Trace } from '@roadweave/core';
import { GridDecoder, GridModel, type ModelDescription } from '@roadweave/learning';
import { Matcher } from '@roadweave/matcher';
import { type ModelContents, useBackend } from '@roadweave/model';
import type { RoadGraph } from '@roadweave/roadgraph';

/** A model as it was read from its file. It can be sent to another thread. */
export type SavedModel = ModelContents<ModelDescription>;

/** A matcher whose routes a grid model chooses. */
export class ModelMatcher extends Matcher {
  private constructor(private readonly model: GridModel) {
    super(model.dictionaries.graph, new GridDecoder(model));
  }

  /** Matching is always on wasm: its batches are too small for a GPU, and the results are the same everywhere. */
  static async start(graph: RoadGraph, saved: SavedModel): Promise<ModelMatcher> {
    await useBackend('wasm');
    return new ModelMatcher(GridModel.restore(graph, saved));
  }

  /** The number of a trace's fixes that have a position, but no cell. */
  countOutsideGrid({ lons, lats }: Trace): number {
    const { grid, projection } = this.model.dictionaries;
    const isOutside = (lon: number, lat: number): boolean =>
      Number.isFinite(lon + lat) && !grid.contains(projection.eastMetres(lon), projection.northMetres(lat));
    return lons.reduce((count, lon, fix) => count + Number(isOutside(lon, lats[fix])), 0);
  }

  dispose(): void {
    this.model.dispose();
  }
}
