const KMH_PER_UNIT: Readonly<Record<string, number>> = { mph: 1.609344, knots: 1.852 };

/** Limits that are given by a word, as in `walk` or `DE:urban`. Countries differ a little; these are typical. */
const NAMED_LIMITS_KMH = new Map([
  ['walk', 7],
  ['living_street', 15],
  ['urban', 50],
  ['rural', 90],
  ['nsl_single', 97],
  ['nsl_dual', 113],
  ['motorway', 130],
  ['none', 140],
]);

/** Reads a `maxspeed` value; `undefined` if it states no speed, as `signals` does. */
export function parseSpeedLimitKmh(value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  const numeric = /^(?:[A-Z]{2}:(?:zone:?)?)?(\d+(?:\.\d+)?)\s*(mph|knots)?/i.exec(value.trim());
  if (!numeric) return NAMED_LIMITS_KMH.get(value.slice(value.lastIndexOf(':') + 1));
  return Number(numeric[1]) * (KMH_PER_UNIT[numeric[2]?.toLowerCase()] ?? 1) || undefined;
}
