export { GrowableArray, type NumberArray } from './growable-array.js';
export { describeProblem, InputError, type InputPlace } from './input-error.js';
export * from './match-result.js';
export type * from './road.js';
export type * from './trace.js';
export type * from './map-change.js';
export { parseColumns } from './parse-columns.js';
