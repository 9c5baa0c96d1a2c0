export { type Fit, fitWeights } from './fit-weights.js';
