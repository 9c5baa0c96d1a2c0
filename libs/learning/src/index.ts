export { fitSlopes } from './fit-slopes.js';
export { RecordedDrives } from './lattice/recorded-drives.js';
export type { TrustTrial } from './self-taught/choose-trust.js';
export { selfTaughtMatcher } from './self-taught/self-taught-matcher.js';
export { teachFromTraces } from './self-taught/teach-from-traces.js';
export { fitGridConfidence } from './grid/fit-grid-confidence.js';
export { GridModel } from './grid/grid-model.js';
export { scoreLikeliestPaths } from './grid/likeliest-paths.js';
export { PRESETS } from './grid/settings.js';
export {
  type TrainingProgress,
  type TrainingReport,
  type TrainingStart,
  trainModel,
  type TrainOptions,
} from './grid/train-model.js';
export { untrainedGridModel } from './grid/untrained-model.js';
export { scoreModel, type Scores } from './grid/validation.js';
export { adaptModel } from './lattice/adapt-model.js';
export type { AdaptationReport, AdaptOptions, HeldOutScore } from './lattice/adapt-options.js';
export { TrainingDrives } from './lattice/training-drives.js';
export { LatticeModel, shippedModel } from './lattice/lattice-model.js';
export { fitConfidences, pretrain, PRETRAINING, pretrainingDrives } from './lattice/pretraining.js';
export { readModel } from './models/read-model.js';
