import { InputError } from '@roadweave/core';
import {
  extensionOf,
  FeatureCollectionWriter,
  openOutput,
  type Output,
  POINTS_TABLE,
  ROADS_TABLE,
  STOPS_TABLE,
  TOTALS_TABLE,
} from '@roadweave/formats';
import type { ChunkResult } from './chunk-matcher.js';
import { addTallies, type RoadTallies, totalsOf } from './road-totals.js';

/** Where the results of {@link matchFiles} go. Any of the names may end in `.gz`. */
export interface MatchOutputPaths {
  /** The routes, as GeoJSON. Default: standard output. */
  output?: string;
  /** A CSV row for each input fix. */
  points?: string;
  /** A CSV row for each traversal of a road. */
  roads?: string;
  /** A CSV row for each road and direction. */
  totals?: string;
  /** A CSV row for each stop. */
  stops?: string;
}

export const GEOJSON_EXTENSIONS = ['.geojson', '.json'];
const TABLES = { points: POINTS_TABLE, roads: ROADS_TABLE, stops: STOPS_TABLE, totals: TOTALS_TABLE };
type TableName = keyof typeof TABLES;
const TOTALS_PER_WRITE = 10_000;

/** The open files of a batch. None replaces an existing file before all are written. */
export class MatchOutputs {
  private readonly tables = new Map<TableName, Output>();
  private readonly tallies: RoadTallies = new Map();
  private readonly collection: FeatureCollectionWriter;

  private constructor(private readonly routes: Output) {
    this.collection = new FeatureCollectionWriter(routes);
  }

  static async open(paths: MatchOutputPaths): Promise<MatchOutputs> {
    const outputs = new MatchOutputs(await openAs(paths.output, 'routes', GEOJSON_EXTENSIONS));
    try {
      for (const name of Object.keys(TABLES) as TableName[]) {
        if (paths[name] === undefined) continue;
        const output = await openAs(paths[name], name, ['.csv']);
        outputs.tables.set(name, output);
        await output.write(TABLES[name].header);
      }
    } catch (error) {
      await outputs.discard();
      throw error;
    }
    return outputs;
  }

  async write(result: ChunkResult): Promise<void> {
    await this.collection.write(result.routes);
    for (const name of ['points', 'roads', 'stops'] as const) {
      await this.tables.get(name)?.write(result[name]);
    }
    addTallies(this.tallies, result.tallies);
  }

  async commit(): Promise<void> {
    await this.collection.finish();
    const totals = totalsOf(this.tallies);
    for (let first = 0; first < totals.length; first += TOTALS_PER_WRITE) {
      await this.tables
        .get('totals')
        ?.write(TOTALS_TABLE.rows(totals.slice(first, first + TOTALS_PER_WRITE)));
    }
    for (const output of [...this.tables.values(), this.routes]) await output.commit();
  }

  /** Drops whatever was not committed. */
  async discard(): Promise<void> {
    for (const output of [...this.tables.values(), this.routes]) await output.discard();
  }
}

/** Opens an output, unless its extension promises another format. */
export function openAs(path: string | undefined, what: string, extensions: string[]): Promise<Output> {
  const extension = extensionOf(path ?? '');
  if (extension === '' || extensions.includes(extension)) return openOutput(path);
  throw new InputError(`${what} can be written as ${extensions.join(' or ')}, not ${extension}`, {
    file: path,
  });
}
