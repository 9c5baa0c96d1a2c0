import type { Trace, TraceMatch } from '@roadweave/core';
import { routeFeatures } from '@roadweave/formats';
import { MOST_SHOWN_FIXES, traceConfidence, traceView, type TraceView } from '@roadweave/viewer';
import { fixViews } from './fix-views.js';
import { LeastConfident } from './least-confident.js';

const ROOM = {
  routed: { items: 5000, bytes: 40e6 },
  /** They have their own, or a batch that is half off the map would show nothing else. */
  unmatched: { items: 200, bytes: 4e6 },
};
/** What each takes in JSON, roughly. */
const BYTES = { fix: 210, part: 250, vertex: 25, road: 12, event: 170 };

type Kept = { trace: Trace; match: TraceMatch } | TraceView;

/** The least confident traces of a batch, as many as a browser shows with ease. */
export class KeptTraces {
  private readonly routed = new LeastConfident<Kept>(ROOM.routed);
  private readonly unmatched = new LeastConfident<Kept>(ROOM.unmatched);

  offer(trace: Trace, match: TraceMatch): void {
    const kept = match.parts[0].kind === 'unmatched' ? this.unmatched : this.routed;
    // A lone fix has nothing to show, so it gives way to any other unmatched trace.
    const confidence = trace.lons.length > 1 ? traceConfidence(match.parts) : 1;
    // Most that are kept for now will go again, so a view is made early only where it is the smaller form.
    kept.offer(confidence, bytesOf(trace, match), () =>
      trace.lons.length > MOST_SHOWN_FIXES ? viewOf({ trace, match }) : { trace, match },
    );
  }

  /** The unmatched, then the others from the least confident up. */
  views(): TraceView[] {
    return [...this.unmatched.items(), ...this.routed.items()].map(viewOf);
  }
}

function viewOf(kept: Kept): TraceView {
  return 'match' in kept
    ? traceView(routeFeatures(kept.match), fixViews(kept.trace, kept.match), kept.match)
    : kept;
}

function bytesOf({ id, lons }: Trace, { parts, flagged = [], stops = [] }: TraceMatch): number {
  return parts.reduce(
    (bytes, { lonLats, roads }) =>
      bytes + BYTES.part + id.length + (BYTES.vertex * lonLats.length) / 2 + BYTES.road * roads.length,
    BYTES.fix * Math.min(lons.length, MOST_SHOWN_FIXES) + BYTES.event * (flagged.length + stops.length),
  );
}
