export { type Fit, fitWeights } from './fit-weights.js';
export { type Exercise, generateExercises, wrongShare } from './exercises.js';
export { STARTING_WEIGHTS } from './starting-weights.js';
