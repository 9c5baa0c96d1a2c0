export { type Evidence, evidenceOf } from './evidence.js';
export { Refiner, type Repair } from './refiner.js';
