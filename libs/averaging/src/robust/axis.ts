import { norm, planarLength, type PlanarLine, resample } from '@roadweave/geom';

const MIN_STATIONS = 9;

/** Bounds the work where a few long passes meet many that are sampled far more finely. */
const MAX_STATIONS = 100_000;

/** The current guess at the road, as evenly spaced stations that fixes are measured against. */
export class Axis {
  readonly stations: PlanarLine;
  readonly count: number;
  readonly spacing: number;
  readonly length: number;
  /** Unit vectors, interleaved like the stations. */
  readonly tangents: Float64Array;

  constructor(line: PlanarLine, roughSpacing: number) {
    this.length = planarLength(line);
    this.count = Math.min(MAX_STATIONS, Math.max(MIN_STATIONS, Math.round(this.length / roughSpacing) + 1));
    this.spacing = this.length / (this.count - 1);
    const stations = (this.stations = resample(line, this.count, 0, this.length));
    this.tangents = new Float64Array(stations.length);
    for (let at = 0; at < stations.length; at += 2) {
      const before = Math.max(0, at - 2);
      const after = Math.min(stations.length - 2, at + 2);
      const x = stations[after] - stations[before];
      const y = stations[after + 1] - stations[before + 1];
      const size = norm(x, y) || 1;
      this.tangents[at] = x / size;
      this.tangents[at + 1] = y / size;
    }
  }

  /** The line through the stations after each has moved to the left by its offset. */
  shifted(offsets: Float64Array): PlanarLine {
    const line = this.stations.slice();
    for (let station = 0; station < this.count; station++) {
      line[2 * station] -= offsets[station] * this.tangents[2 * station + 1];
      line[2 * station + 1] += offsets[station] * this.tangents[2 * station];
    }
    return line;
  }
}
