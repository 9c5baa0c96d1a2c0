export { CellTokenizer } from './cell-tokenizer.js';
export { Dictionaries } from './dictionaries.js';
export { Grid } from './grid.js';
export type { RoadPoints } from './road-points.js';
