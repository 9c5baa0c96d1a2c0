import { median } from '@roadweave/geom';
import { sample } from './sample.js';
import { metresBetween, type UnrolledPath } from './unrolled-path.js';

/** A clock that never runs backwards, made from the fixes' own. */
export interface Clock {
  /** Since the first fix; all `NaN` if the trace has no usable times. */
  seconds: Float64Array;
  /** The usual time from one fix to the next. */
  periodSeconds: number;
  /** How far the time between two fixes may be out. */
  slackSeconds: number;
}

/** The fastest that anything drives on a road: 250 km/h. */
export const TOP_METRES_PER_SECOND = 70;

const LEAST_SLACK_SECONDS = 1;
/** A forward step of the clock undoes a backward one if they agree to within this share. */
const SAME_JUMP_SHARE = 0.1;
const REMEMBERED_JUMPS = 8;

/**
 * Repairs a trace's times. The time up to the next different stamp is shared by distance among fixes
 * with equal stamps or none, and a jump of the clock counts as an ordinary step.
 */
export function repairClock(times: Float64Array, fixes: Uint32Array, path: UnrolledPath): Clock {
  const seconds = new Float64Array(fixes.length);
  const ticks = findTicks(times, fixes);
  const tickSeconds = (tick: number): number => times[fixes[ticks[tick]]] - times[fixes[ticks[tick - 1]]];
  const usual = (measure: (tick: number) => number): number =>
    median(sample(1, ticks.length, (tick) => (tickSeconds(tick) > 0 ? measure(tick) : NaN)));

  // Times that are missing, or made up, as when an editor stamps a drawn line with a second per vertex.
  const usualSpeed = usual((tick) => metresBetween(path, ticks[tick - 1], ticks[tick]) / tickSeconds(tick));
  if (!(usualSpeed < TOP_METRES_PER_SECOND)) {
    return { seconds: seconds.fill(NaN), periodSeconds: NaN, slackSeconds: NaN };
  }

  const periodSeconds = usual((tick) => tickSeconds(tick) / (ticks[tick] - ticks[tick - 1]));
  const jumpsSeconds: number[] = [];
  for (let tick = 1; tick < ticks.length && jumpsSeconds.length < REMEMBERED_JUMPS; tick++) {
    if (tickSeconds(tick) < -10 * periodSeconds) jumpsSeconds.push(-tickSeconds(tick));
  }

  for (let at = 1; at <= ticks[0]; at++) seconds[at] = at * periodSeconds;
  for (let tick = 1; tick < ticks.length; tick++) {
    const from = ticks[tick - 1];
    const to = ticks[tick];
    const stated = tickSeconds(tick);
    const jumped = stated < 0 || (jumpsSeconds.length > 0 && undoesJump(stated, jumpsSeconds));
    seconds[to] = seconds[from] + (jumped ? (to - from) * periodSeconds : stated);
    if (to > from + 1) shareByDistance(seconds, path, from, to);
  }
  for (let at = ticks[ticks.length - 1] + 1; at < fixes.length; at++) {
    seconds[at] = seconds[at - 1] + periodSeconds;
  }

  // Where many fixes share a stamp, the clock is only as fine as its ticks.
  const coarse = ticks.length < 0.9 * fixes.length;
  return {
    seconds,
    periodSeconds,
    slackSeconds: Math.max(LEAST_SLACK_SECONDS, coarse ? usual(tickSeconds) / 2 : 0),
  };
}

/** The places at which a new time appears. */
function findTicks(times: Float64Array, fixes: Uint32Array): Uint32Array {
  const ticks = new Uint32Array(fixes.length);
  let count = 0;
  let lastTime = NaN;
  for (let at = 0; at < fixes.length; at++) {
    const time = times[fixes[at]];
    if (time === lastTime || !Number.isFinite(time)) continue;
    ticks[count++] = at;
    lastTime = time;
  }
  return ticks.subarray(0, count);
}

function undoesJump(stepSeconds: number, jumpsSeconds: number[]): boolean {
  return jumpsSeconds.some((jump) => Math.abs(stepSeconds - jump) <= SAME_JUMP_SHARE * jump);
}

function shareByDistance(seconds: Float64Array, path: UnrolledPath, from: number, to: number): void {
  // The millimetre shares the time evenly if the vehicle did not move at all.
  const weightOf = (at: number): number => metresBetween(path, at - 1, at) + 0.001;
  let totalWeight = 0;
  for (let at = from + 1; at <= to; at++) totalWeight += weightOf(at);
  const secondsPerWeight = (seconds[to] - seconds[from]) / totalWeight;
  for (let at = from + 1; at < to; at++) seconds[at] = seconds[at - 1] + weightOf(at) * secondsPerWeight;
}
