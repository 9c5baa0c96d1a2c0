import { InputError } from '@roadweave/core';
import type { Example } from '@roadweave/model';
import { driveSpacedFixes, Random } from '@roadweave/simulate';
import { DriveLayers } from './drive-lattice.js';
import type { GridModel } from './grid-model.js';
import { followChoices } from './path-examples.js';

/** Dense traces are thinned to the first range before they are matched; sparse ones come as they are. */
const SPACING_METRES = { thinned: [30, 90], sparse: [90, 800] } as const;
const SPARSE_SHARE = 0.25;
/** A drive's noise lies between these, or reaches up to the model's own. */
const NOISE_METRES = [3, 15] as const;
/** The noise of a real trace is only estimated: the truth is this many times the estimate. */
const MISJUDGEMENT = [0.5, 1.4] as const;
const MOST_ATTEMPTS = 2000;

/** Examples that are like real traces: fixes at any spacing, with errors that drift. */
export class DriveExamples {
  private readonly layers: DriveLayers;

  constructor(private readonly model: GridModel) {
    this.layers = new DriveLayers(model.dictionaries, model.index);
  }

  /** The batch with a given number. Its drives have equally many fixes. */
  batch(batchNumber: number): Example[] {
    const { seed, shortestPath, longestPath, batchSize } = this.model.settings;
    const random = new Random(~seed, batchNumber);
    const fixCount = shortestPath + random.below(longestPath - shortestPath + 1);
    return Array.from({ length: batchSize }, () => {
      for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        const example = this.attempt(fixCount, random);
        if (example) return example;
      }
      throw new InputError(`the network has no room for a drive of ${fixCount} fixes; choose shorter paths`);
    });
  }

  /** Fails if the drive gets stuck, or takes a way that the mask does not allow. */
  private attempt(count: number, random: Random): Example | undefined {
    const { dictionaries, settings } = this.model;
    const logBetween = (least: number, most: number): number => least * (most / least) ** random.uniform();
    const [leastMetres, mostMetres] = SPACING_METRES[random.chance(SPARSE_SHARE) ? 'sparse' : 'thinned'];
    const noiseMetres = logBetween(NOISE_METRES[0], Math.max(NOISE_METRES[1], settings.sigmaMetres));
    const spacingMetres = logBetween(leastMetres, mostMetres);
    const sigmaMetres = noiseMetres * logBetween(...MISJUDGEMENT);
    const driven = driveSpacedFixes(dictionaries.graph, { count, spacingMetres, sigmaMetres }, random);
    if (driven.length < count) return undefined;

    const fixes = driven.map(({ lon, lat }) => ({
      eastMetres: dictionaries.projection.eastMetres(lon),
      northMetres: dictionaries.projection.northMetres(lat),
      noiseMetres,
    }));
    const layers = [this.layers.spotsNear(fixes[0])];
    for (let at = 1; at < count; at++) {
      layers.push(this.layers.extend(layers[at - 1], fixes[at - 1], fixes[at]));
    }
    const source = this.model.maskedSource({ fixes, layers, isPath: false });
    const truth = followChoices(source.first, ({ edge }, at) => edge === driven[at].edge);
    return truth.length === count ? { ...source, truth } : undefined;
  }
}
