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
  const optional = (key: 'accuracy' | 'heading' | 'speed'): Float32Array | undefined =>
    fixes.some((fix) => fix[key] !== undefined)
      ? Float32Array.from(fixes, (fix) => fix[key] ?? NaN)
      : undefined;
  return {
    id,
    lons: Float64Array.from(fixes, ({ lon }) => lon ?? NaN),
    lats: Float64Array.from(fixes, ({ lat }) => lat ?? NaN),
    times: Float64Array.from(fixes, ({ time }) =>
      time instanceof Date ? time.getTime() / 1000 : (time ?? NaN),
    ),
    accuracies: optional('accuracy'),
    headings: optional('heading'),
    speeds: optional('speed'),
  };
}
