export { type BackendName, useBackend, useWasmToPredict } from './backends/use-backend.js';
export { beamSearch, type Decision } from './grid/beam-search.js';
export { GridNetwork, type GridShape } from './grid/grid-network.js';
export type { Choice, Example, Source } from './grid/sequences.js';
export { type Marks, markExamples, Teacher } from './grid/teacher.js';
export { LatticeNetwork, type LatticeShape, type Windows } from './lattice/lattice-network.js';
export { LatticeTeacher } from './lattice/lattice-teacher.js';
export { type ModelContents, packModel, unpackModel } from './model-file.js';
export { Weights } from './weights.js';
