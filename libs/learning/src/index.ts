export { type Fit, fitWeights } from './fit-weights.js';
export { type Exercise, generateExercises, wrongShare } from './exercises.js';
export { STARTING_WEIGHTS } from './starting-weights.js';
export { GridModel, type ModelDescription } from './grid/grid-model.js';
export { BOUND_SIGMAS, type Budget, type GridSettings, type PresetName, PRESETS } from './grid/settings.js';
export { type Checkpoint, type CurvePoint, Training, type TrainingRecord } from './grid/training.js';
export { scoreModel, type Scores } from './grid/validation.js';
export { scoreLikeliestPaths } from './grid/likeliest-paths.js';
export { GridDecoder } from './grid/grid-decoder.js';
