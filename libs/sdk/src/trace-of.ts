import type { Trace } from '@roadweave/core';

/** One GPS fix, for programs that hold objects rather than columns. */
export interface Fix {
  lon: number;
  lat: number;
  /** A date, or Unix seconds. */
  time?: Date | number;
  /** The receiver's estimate of its error, in any one unit. */
  accuracy?: number;
  /** Degrees clockwise from north. */
  heading?: number;
  /** In any one unit. */
  speed?: number;
}

/** Makes a trace of fixes. */
export function traceOf(id: string, fixes: readonly Fix[]): Trace {
  // This runs for every request to the server, and a typed array's own `from` is several times slower.
  const optional = (read: (fix: Fix) => number | undefined): Float32Array | undefined =>
    fixes.some((fix) => read(fix) !== undefined)
      ? new Float32Array(fixes.map((fix) => read(fix) ?? NaN))
      : undefined;
  return {
    id,
    lons: new Float64Array(fixes.map(({ lon }) => lon ?? NaN)),
    lats: new Float64Array(fixes.map(({ lat }) => lat ?? NaN)),
    times: new Float64Array(
      fixes.map(({ time }) => (time instanceof Date ? time.getTime() / 1000 : (time ?? NaN))),
    ),
    accuracies: optional(({ accuracy }) => accuracy),
    headings: optional(({ heading }) => heading),
    speeds: optional(({ speed }) => speed),
  };
}
