import type { Axis } from './axis.js';
import type { Pass } from './pass.js';
import { biweight } from './statistics.js';

/**
 * Where the passes put the road at each station. A pass has one vote at a station, however many fixes it has
 * there. Between two fixes its offset is interpolated, not its position, so sparse passes cut no corners.
 */
export class Votes {
  /** The summed trust of the passes that run by each station. */
  private readonly support: Float64Array;
  private readonly weights: Float64Array;
  private readonly sums: Float64Array;
  private readonly squares: Float64Array;

  /** @param overrun - How far a pass votes on past its ends, so that the line does not jump where one stops. */
  constructor(
    private readonly axis: Axis,
    private readonly reach: number,
    private readonly overrun: number,
  ) {
    this.support = new Float64Array(axis.count);
    this.weights = new Float64Array(axis.count);
    this.sums = new Float64Array(axis.count);
    this.squares = new Float64Array(axis.count);
  }

  add(pass: Pass): void {
    const { alongs, offsets } = pass;
    const { spacing, count } = this.axis;
    let nextStation = 0;
    for (let fix = 1; fix < pass.count; fix++) {
      const from = alongs[fix - 1];
      const to = alongs[fix];
      const startsAnotherLap = to < from - this.reach;
      if (startsAnotherLap) nextStation = 0;
      if (!pass.follows(fix)) continue;
      const first = Math.max(
        nextStation,
        Math.ceil((from === pass.from ? from - this.overrun : from) / spacing),
      );
      const last = Math.min(count - 1, Math.floor((to === pass.to ? to + this.overrun : to) / spacing));
      for (let station = first; station <= last; station++) {
        const along = Math.min(to, Math.max(from, station * spacing));
        const offset = offsets[fix - 1] + ((along - from) / (to - from)) * (offsets[fix] - offsets[fix - 1]);
        // Far from its fixes a pass only echoes the axis, and must not outvote one that has a fix here.
        const reachesFromFix = Math.min(along - from, to - along) / this.reach;
        const weight = (pass.trust * biweight(offset, this.reach)) / (1 + 2 * reachesFromFix ** 2);
        this.support[station] += pass.trust;
        this.weights[station] += weight;
        this.sums[station] += weight * offset;
        this.squares[station] += weight * offset * offset;
      }
      nextStation = Math.max(nextStation, last + 1);
    }
  }

  peakSupport(): number {
    return this.support.reduce((most, support) => Math.max(most, support));
  }

  /** The mean vote at each station. One without votes follows its neighbour. */
  meanOffsets(): Float64Array {
    const { sums, weights } = this;
    const firstVoted = weights.findIndex((weight) => weight > 0);
    let offset = firstVoted < 0 ? 0 : sums[firstVoted] / weights[firstVoted];
    return sums.map((sum, station) => (offset = weights[station] > 0 ? sum / weights[station] : offset));
  }

  /** The standard deviation of the votes about their stations' means, over a stretch of the axis. */
  spread(from: number, to: number): number {
    const { spacing, count } = this.axis;
    const stationAt = (along: number): number =>
      Math.min(count - 1, Math.max(0, Math.round(along / spacing)));
    let weight = 0;
    let scatter = 0;
    for (let station = stationAt(from); station <= stationAt(to); station++) {
      if (this.weights[station] === 0) continue;
      weight += this.weights[station];
      scatter += this.squares[station] - this.sums[station] ** 2 / this.weights[station];
    }
    return scatter > 0 ? Math.sqrt(scatter / weight) : 0;
  }
}
