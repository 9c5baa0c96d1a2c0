/**
 * The costs of breaking the map's rules, in nats. They say how much evidence we demand before reporting
 * such a thing, which is a choice and not a property of the drives, so they are not fitted.
 */
export const Penalty = {
  WRONG_WAY: 12,
  OFF_LIMITS: 8,
  MENDED: 6,
  /** Each metre of any of those three. */
  IRREGULAR_PER_METRE: 0.04,
  FORBIDDEN_TURN: 9,
  /** Ending a part, to go off the roads or to start anew elsewhere. */
  LEAVING: 25,
  /** A step that follows no road costs this for the root of each metre: a little more than roads usually do. */
  ROADLESS_PER_ROOT_METRE: 0.5,
  /** A model's factors can make every road dear, which is no reason to leave roads that are known to fit. */
  ROADLESS_FACTOR_ON_ROADS: 5,
} as const;
