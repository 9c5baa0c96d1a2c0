import {
  OUTPUT_COUNT,
  PATH_FEATURE_COUNT,
  setOutputs,
  type TripFeatures,
  STEP_FEATURE_COUNT,
  TwoPassMatcher,
} from '@roadweave/matcher';
import {
  LatticeNetwork,
  type LatticeShape,
  type ModelContents,
  unpackModel,
  Weights,
  type Windows,
} from '@roadweave/model';
import type { RoadGraph } from '@roadweave/roadgraph';
import type { NetworkIdentity } from '../models/network-identity.js';
import { FleetHabits } from './fleet-habits.js';
import { type PlaceGrid, PlaceTokenizer } from './place-tokenizer.js';
import { SHIPPED_MODEL_BASE64 } from './shipped-model.js';
import { WindowedTrips } from './windows.js';

/** What is saved of a lattice model besides its arrays. */
export interface LatticeDescription {
  head: 'lattice';
  shape: LatticeShape;
  /** Only in a model that knows one fleet on one network. */
  network?: NetworkIdentity;
  placeGrid?: PlaceGrid;
}

/** What a model knows of one fleet. */
export interface FleetKnowledge {
  network: NetworkIdentity;
  places: PlaceTokenizer;
  habits: FleetHabits;
}

const SHAPE: LatticeShape = {
  featureCount: STEP_FEATURE_COUNT,
  stepSize: 32,
  hiddenSize: 8,
  outputCount: OUTPUT_COUNT,
  pathWeightCount: PATH_FEATURE_COUNT,
  windowSteps: 8,
  tokenCount: 0,
};
/** More at once is no quicker, and a long trace would fill wasm's memory. */
const MOST_WINDOWS_AT_ONCE = 1024;

/** The model that comes with roadweave, and suits any map. */
export const shippedModel = (): ModelContents<LatticeDescription> =>
  unpackModel(Buffer.from(SHIPPED_MODEL_BASE64, 'base64'), 'the shipped model');

/** A network that weighs the matcher's rival paths step by step. */
export class LatticeModel {
  private constructor(
    readonly network: LatticeNetwork,
    readonly fleet?: FleetKnowledge,
  ) {}

  /** It leaves every cost as it is. */
  static untrained(seed: number): LatticeModel {
    return new LatticeModel(new LatticeNetwork(new Weights(seed), SHAPE));
  }

  /** @param graph - For a fleet's model, the network that its description names. */
  static restore(graph: RoadGraph, { description, arrays }: ModelContents<LatticeDescription>): LatticeModel {
    const { shape, network, placeGrid } = description;
    const fleet = network &&
      placeGrid && {
        network,
        places: new PlaceTokenizer(placeGrid, Uint32Array.from(arrays.merges[0])),
        habits: FleetHabits.restore(graph, arrays.habits),
      };
    return new LatticeModel(new LatticeNetwork(new Weights(0, arrays.weights), shape), fleet);
  }

  /** A copy of a model for any map, ready to learn a fleet. */
  static extend(
    { description, arrays }: ModelContents<LatticeDescription>,
    fleet?: FleetKnowledge,
  ): LatticeModel {
    const shape = { ...description.shape, tokenCount: fleet?.places.tokenizer.tokenCount ?? 0 };
    return new LatticeModel(new LatticeNetwork(new Weights(0, arrays.weights), shape), fleet);
  }

  async contents(): Promise<ModelContents<LatticeDescription>> {
    const { network, fleet } = this;
    return {
      description: {
        head: 'lattice',
        shape: network.shape,
        network: fleet && { ...fleet.network, links: fleet.habits.nameLinks() },
        placeGrid: fleet?.places.layout,
      },
      arrays: {
        weights: await network.weights.read(),
        ...(fleet && {
          merges: [Float32Array.from(fleet.places.tokenizer.merges)],
          habits: fleet.habits.save(),
        }),
      },
    };
  }

  matcherOn(graph: RoadGraph): TwoPassMatcher {
    return new TwoPassMatcher(graph, (trips) => this.weigh(trips), this.fleet?.habits);
  }

  inputOf(windowed: WindowedTrips): Windows {
    const places = this.fleet?.places;
    return {
      features: windowed.features(),
      words: places && windowed.words(({ lon, lat }) => places.wordAt(lon, lat)),
    };
  }

  dispose(): void {
    this.network.weights.dispose();
  }

  private weigh(trips: readonly TripFeatures[]): void {
    const { windowSteps, outputCount, pathWeightCount = 0 } = this.network.shape;
    const all = WindowedTrips.of(trips, windowSteps);
    const outputs = all.emptyRows(outputCount);
    for (const batch of all.inBatchesOf(MOST_WINDOWS_AT_ONCE)) {
      batch.sortByTrip(this.network.predict(this.inputOf(batch)), outputs);
    }
    trips.forEach((trip, at) => setOutputs(trip, outputs[at], pathWeightCount));
  }
}
