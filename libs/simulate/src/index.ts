export { type Degradation, degrade } from './degrade.js';
export { type DriveOptions, type SimulatedDrive, simulateDrives } from './drives.js';
export type { ErrorOptions } from './gps-error.js';
export { Random } from './random.js';
export { generateTown, type TownOptions } from './town.js';
export { type NoisyPath, PathCorpus, type PathCorpusOptions } from './path-corpus.js';
export { driveSpacedFixes } from './spaced-fixes.js';
