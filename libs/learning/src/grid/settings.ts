/** All that defines a grid model and its examples. It is saved with the model. */
export interface GridSettings {
  /** Cells along each side of the grid. */
  gridSize: number;
  /** The most tokens, as a share of the grid's cells. */
  compression: number;

  cell: 'gru' | 'lstm';
  bidirectional: boolean;
  attention: boolean;
  embeddingSize: number;
  hiddenSize: number;
  /** Whether the softmax spans only what can follow the last output near the fix, or every cell with a road point. */
  mask: boolean;
  /** Whether the network is told how each of those choices lies to the fixes. It needs the mask. */
  offsets: boolean;
  beamWidth: number;

  /** The noise of the paths' copies, per axis, and the Fréchet distance that it stays within. */
  sigmaMetres: number;
  boundMetres: number;
  /** In points. */
  shortestPath: number;
  longestPath: number;
  pathCount: number;
  /** Noisy copies of each path. */
  expansion: number;
  validationShare: number;
  /** The share of batches that are drives, whose fixes fall anywhere along the roads, as real ones do. */
  driveShare: number;

  batchSize: number;
  /** Adam's highest rate. */
  learningRate: number;
  seed: number;
}

/** Training ends when either is used up. */
export interface Budget {
  minutes?: number;
  /** Passes over all the copies of all the training paths. */
  epochs: number;
}

export type PresetName = 'default' | 'paper';

/** Unless it is given, the bound is this many times the noise. */
export const BOUND_SIGMAS = 4;

/** Table 4 and section 4.2 of the paper. It leaves open the sizes, the noise, the rate and the beam. */
const PAPER = {
  gridSize: 1000,
  compression: 0.2,
  cell: 'gru',
  bidirectional: true,
  attention: true,
  embeddingSize: 32,
  hiddenSize: 64,
  mask: false,
  offsets: false,
  beamWidth: 8,
  sigmaMetres: 25,
  shortestPath: 5,
  longestPath: 22,
  pathCount: 260_389,
  expansion: 50,
  validationShare: 0.1,
  driveShare: 0,
  batchSize: 128,
  learningRate: 0.005,
  seed: 1,
  epochs: 20,
} as const;

export const PRESETS: Record<PresetName, Omit<GridSettings, 'boundMetres'> & Budget> = {
  default: {
    ...PAPER,
    compression: 0.004,
    embeddingSize: 8,
    hiddenSize: 32,
    mask: true,
    offsets: true,
    sigmaMetres: 10,
    driveShare: 0.3,
    batchSize: 64,
    minutes: 10,
  },
  paper: PAPER,
};
