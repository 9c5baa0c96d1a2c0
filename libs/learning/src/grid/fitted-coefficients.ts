// Written by "npm run fit-grid"; do not edit.

/** What each kind of evidence adds to the log odds that a grid model's step is wrong, fitted on simulated drives and Porto's taxis. */
export const GRID_COEFFICIENTS = {
  constant: -5.827,
  logRivalChance: 0.164,
  rivalChance: 1.634,
  metres: -0.633,
  seconds: 0.085,
  speed: 0.769,
  detour: 0.979,
  junctions: 0.607,
  turns: 1.119,
  uTurn: 0.599,
  distance: 0.275,
  noise: -0.112,
  irregular: 0.111,
  minor: 0.622,
  atAnEnd: 0.188,
  afterOutlier: 0.647,
  heavyNoise: 0.056,
  heavyNoiseInTown: -0.413,
  partRivalChance: 0.322,
  partTurns: 0.526,
  partDistance: 0.428,
};
