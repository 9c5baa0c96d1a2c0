import { findDoubts } from './doubts.js';
import type { FixList, FixView, PartFeature, TraceView } from './views.js';

/** Of a longer trace, an even sample is shown. */
export const MOST_SHOWN_FIXES = 20_000;

/** The expected share of a whole trace's length that is right. */
export function traceConfidence(parts: readonly { confidence: number; lengthMetres: number }[]): number {
  const metres = parts.reduce((sum, part) => sum + part.lengthMetres, 0);
  const rightMetres = parts.reduce((sum, part) => sum + part.confidence * part.lengthMetres, 0);
  return metres > 0 ? rightMetres / metres : parts[0].confidence;
}

/** Joins a trace's parts and its fixes, which must be in driving order, into what the page shows. */
export function traceView(
  parts: PartFeature[],
  fixes: FixList,
  { flagged = [], stops = [] }: Partial<Pick<TraceView, 'flagged' | 'stops'>> = {},
): TraceView {
  // First, as V8 puts objects straight into its old space once it has seen many of their kind kept.
  const doubts = findDoubts(parts, fixes, { flagged, stops });
  const stride = Math.ceil(fixes.length / MOST_SHOWN_FIXES);
  return {
    id: parts[0].properties.trace,
    confidence: traceConfidence(parts.map(({ properties }) => properties)),
    parts,
    fixes: Array.from(
      { length: Math.ceil(fixes.length / stride) },
      (_, at) => fixes.at(at * stride) as FixView,
    ),
    fixCount: fixes.length,
    doubts,
    flagged,
    stops,
  };
}
