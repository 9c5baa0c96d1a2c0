import { tzOffset } from '@date-fns/tz';
import { InputError } from '@roadweave/core';
import { type LocalToUtc, SECONDS_PER_DAY } from './parse-date-time.js';

/** Clocks change on a quarter of an hour, so one look-up, which is slow, serves all of it. */
const PERIOD_SECONDS = 900;

/**
 * Converts the times of one file. In the hour that comes twice when clocks go back, a time is taken
 * as the one that is nearer to the time before it.
 *
 * @param zone - A name such as `Europe/Lisbon`, or an offset such as `+01:00`.
 */
export function localToUtcIn(zone: string): LocalToUtc {
  const offsetAt = (seconds: number): number => 60 * tzOffset(zone, new Date(1000 * seconds));
  if (Number.isNaN(offsetAt(0))) {
    throw new InputError(
      `there is no time zone "${zone}"; give a name such as Europe/Lisbon, or an offset such as +01:00`,
    );
  }
  const possibleOffsets = (local: number): number[] => {
    const [before, after] = [offsetAt(local - SECONDS_PER_DAY), offsetAt(local + SECONDS_PER_DAY)];
    const fitting =
      before === after ? [] : [before, after].filter((offset) => offsetAt(local - offset) === offset);
    return fitting.length > 0 ? fitting : [before];
  };
  const offsetsByPeriod = new Map<number, number[]>();
  let last = NaN;
  return (local) => {
    if (Number.isNaN(local)) return NaN;
    const period = Math.floor(local / PERIOD_SECONDS);
    let offsets = offsetsByPeriod.get(period);
    if (!offsets) offsetsByPeriod.set(period, (offsets = possibleOffsets(period * PERIOD_SECONDS)));
    const [first, second] = [local - offsets[0], local - offsets[offsets.length - 1]];
    return (last = Math.abs(second - last) < Math.abs(first - last) ? second : first);
  };
}
