import { norm, vertexDistance } from '@roadweave/geom';
import type { Axis } from './axis.js';
import type { Pass } from './pass.js';

/** The most places on the axis that are considered for one fix. */
const MAX_FEET = 8;

/** A step costs at most this many times its length or the reach, so a pass may jump the seam of a ring. */
const JUMP_COST = 2;

/** Lying past an end costs a little, so that the axis itself is preferred to its prolongation. */
const PAST_END_COST = 0.1;

/**
 * Finds where on an axis the fixes of a pass lie. Where the axis comes by more than once, as in hairpins and
 * rings, a fix has several feet; Viterbi picks those that advance as the pass does, in either direction.
 */
export class Placer {
  /** `MAX_FEET` slots for each fix; the costs and links have each slot twice, once for either direction. */
  private readonly alongs: Float64Array;
  private readonly offsets: Float64Array;
  private readonly costs: Float64Array;
  private readonly previousStates: Int32Array;
  private readonly footCounts: Uint8Array;

  constructor(maxFixes: number) {
    this.alongs = new Float64Array(MAX_FEET * maxFixes);
    this.offsets = new Float64Array(MAX_FEET * maxFixes);
    this.costs = new Float64Array(2 * MAX_FEET * maxFixes);
    this.previousStates = new Int32Array(2 * MAX_FEET * maxFixes);
    this.footCounts = new Uint8Array(maxFixes);
  }

  /** Turns the pass to run like the axis and places its fixes. Those farther off than `reach` get `NaN`. */
  place(pass: Pass, axis: Axis, reach: number): void {
    for (let fix = 0; fix < pass.count; fix++) {
      this.findFeet(fix, pass.fixes[2 * fix], pass.fixes[2 * fix + 1], axis, reach);
    }
    pass.alongs.fill(NaN);
    const last = this.cheapestEnding(pass, axis.length, reach);
    for (let state = last; state >= 0; state = this.previousStates[state]) {
      const foot = state >> 1;
      const fix = Math.floor(foot / MAX_FEET);
      pass.alongs[fix] = this.alongs[foot];
      pass.offsets[fix] = this.offsets[foot];
    }
    if (last >= 0 && last % 2 === 1) pass.turnRound();
  }

  /** A foot is where the fix turns from lying ahead of the stations to lying behind them. */
  private findFeet(fix: number, x: number, y: number, axis: Axis, reach: number): void {
    const { stations, tangents, spacing, count } = axis;
    this.footCounts[fix] = 0;
    let lastAhead = 0;
    let lastLeft = 0;
    for (let station = 0; station < count;) {
      const dx = x - stations[2 * station];
      const dy = y - stations[2 * station + 1];
      const ahead = dx * tangents[2 * station] + dy * tangents[2 * station + 1];
      const left = dy * tangents[2 * station] - dx * tangents[2 * station + 1];
      if (station === 0 && ahead <= 0) this.addFoot(fix, ahead, left, reach);
      if (station === count - 1 && ahead > 0) this.addFoot(fix, axis.length + ahead, left, reach);
      if (lastAhead > 0 && ahead <= 0) {
        const back = ahead / (ahead - lastAhead);
        this.addFoot(fix, (station - back) * spacing, left + back * (lastLeft - left), reach);
      }
      // A station at some distance rules out its neighbours too, so a long axis is crossed in a few leaps.
      const ruledOut = Math.floor((norm(dx, dy) - reach) / spacing);
      const next = Math.max(station + 1, Math.min(count - 1, station + ruledOut));
      lastAhead = next === station + 1 ? ahead : 0;
      lastLeft = left;
      station = next;
    }
  }

  private addFoot(fix: number, along: number, offset: number, reach: number): void {
    if (Math.abs(offset) >= reach || this.footCounts[fix] === MAX_FEET) return;
    const foot = MAX_FEET * fix + this.footCounts[fix]++;
    this.alongs[foot] = along;
    this.offsets[foot] = offset;
  }

  /** The last state of the cheapest path, or -1. A state is twice a foot, plus 1 if the pass runs backwards. */
  private cheapestEnding(pass: Pass, axisLength: number, reach: number): number {
    const { alongs, costs, previousStates, footCounts } = this;
    let previous = -1;
    for (let fix = 0; fix < pass.count; fix++) {
      if (footCounts[fix] === 0) continue;
      const step = previous < 0 ? 0 : vertexDistance(pass.fixes, previous, fix);
      const jumpCost = JUMP_COST * Math.max(reach, step);
      for (let state = 2 * MAX_FEET * fix; state < 2 * (MAX_FEET * fix + footCounts[fix]); state++) {
        const along = alongs[state >> 1];
        const backwards = state & 1;
        let least = previous < 0 ? 0 : Infinity;
        previousStates[state] = -1;
        for (let slot = 0; previous >= 0 && slot < footCounts[previous]; slot++) {
          const foot = MAX_FEET * previous + slot;
          const advance = backwards ? alongs[foot] - along : along - alongs[foot];
          const cost = costs[2 * foot + backwards] + Math.min(Math.abs(advance - step), jumpCost);
          if (cost < least) {
            least = cost;
            previousStates[state] = 2 * foot + backwards;
          }
        }
        const pastEnd = Math.max(0, -along, along - axisLength);
        costs[state] = least + Math.abs(this.offsets[state >> 1]) + PAST_END_COST * pastEnd;
      }
      previous = fix;
    }
    if (previous < 0) return -1;
    let best = 2 * MAX_FEET * previous;
    for (let state = best + 1; state < 2 * (MAX_FEET * previous + footCounts[previous]); state++) {
      if (costs[state] < costs[best]) best = state;
    }
    return best;
  }
}
