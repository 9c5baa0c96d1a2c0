import { pickVertices, type PlanarLine } from '@roadweave/geom';
import { type BoundedNoise, noisyCopy } from './noisy-copy.js';
import { Random } from './random.js';
import { drawSimplePath, type PathSplit } from './simple-paths.js';

/** The size and kind of a {@link PathCorpus}. */
export interface PathCorpusOptions extends BoundedNoise, PathSplit {
  seed: number;
  /** In points. Each length has the same number of paths. */
  shortestPath: number;
  longestPath: number;
  pathCount: number;
  /** The number of noisy copies of each path. */
  expansion: number;
}

/** A path, and a copy with one noisy fix for each of its points. */
export interface NoisyPath {
  path: number[];
  fixesMetres: PlanarLine;
}

/** Keeps apart the draws that are made from one seed. */
const Purpose = { PATH: 0, NOISE: 1, ORDER: 2, LENGTHS: 3 } as const;

/** A fixed set of paths and their noisy copies, of which none is stored: each is made again from its number. */
export class PathCorpus {
  private readonly lengthCount: number;
  private readonly pathsPerLength: number;

  constructor(
    private readonly successors: readonly (readonly number[])[],
    private readonly pointsMetres: PlanarLine,
    private readonly options: PathCorpusOptions,
  ) {
    this.lengthCount = options.longestPath - options.shortestPath + 1;
    this.pathsPerLength = Math.ceil(options.pathCount / this.lengthCount);
  }

  /** The batch with a given number, from 0. Its paths are equally long; an epoch shows each copy once, shuffled. */
  batch(batchNumber: number, size: number): NoisyPath[] {
    const { lengthCount, pathsPerLength, options } = this;
    const round = Math.floor(batchNumber / lengthCount);
    const lengthIndex = shuffled(batchNumber % lengthCount, lengthCount, this.random(Purpose.LENGTHS, round));
    const copiesPerLength = pathsPerLength * options.expansion;
    return Array.from({ length: size }, (_, row) => {
      const shown = round * size + row;
      const order = this.random(Purpose.ORDER, Math.floor(shown / copiesPerLength));
      const copy = shuffled(shown % copiesPerLength, copiesPerLength, order);
      const pathRandom = this.random(Purpose.PATH, (copy % pathsPerLength) * lengthCount + lengthIndex);
      const path = drawSimplePath(this.successors, options.shortestPath + lengthIndex, options, pathRandom);
      const noiseRandom = this.random(Purpose.NOISE, copy * lengthCount + lengthIndex);
      return { path, fixesMetres: noisyCopy(pickVertices(this.pointsMetres, path), options, noiseRandom) };
    });
  }

  private random(purpose: number, index: number): Random {
    const { seed, side } = this.options;
    return new Random(new Random(seed, 2 * purpose + Number(side === 'validation')).below(2 ** 32), index);
  }
}

/** Where `index` goes in a random order of `count` things. Strides that share no factor with it visit each once. */
function shuffled(index: number, count: number, random: Random): number {
  const commonFactor = (a: number, b: number): number => (b === 0 ? a : commonFactor(b, a % b));
  let stride = 1 + random.below(count);
  while (commonFactor(stride, count) > 1) stride++;
  return Number((BigInt(index) * BigInt(stride) + BigInt(random.below(count))) % BigInt(count));
}
