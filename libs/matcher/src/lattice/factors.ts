/** What a model can change at each step. Each is a factor on the constant cost of that name. */
export const FACTOR_NAMES = [
  'noise',
  'distance',
  'distanceSquared',
  'drift',
  'offsetChange',
  'detour',
  'minorRoad',
  'twoWayRoad',
  'junction',
  'turn',
  'uTurn',
  'outlier',
  'rareRoad',
  'rareTurn',
] as const;

/** The place of each factor in a step's row. */
export const Factor = Object.fromEntries(FACTOR_NAMES.map((name, at) => [name, at])) as Readonly<
  Record<(typeof FACTOR_NAMES)[number], number>
>;

export const NO_FACTORS = new Float32Array(FACTOR_NAMES.length).fill(1);
