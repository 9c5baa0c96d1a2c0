import type { Trace, TraceMatch } from '@roadweave/core';
import { POINTS_TABLE, ROADS_TABLE, RouteGeoJsonEncoder, STOPS_TABLE } from '@roadweave/formats';
import { failedMatch, Matcher, type MatchOptions } from '@roadweave/matcher';
import { RoadGraph } from '@roadweave/roadgraph';
import { countTraversal, type RoadTallies } from './road-totals.js';
import { countMatch, emptySummary, type MatchSummary } from './summary.js';

/** All that a thread needs to know about a batch. */
export interface Job extends Pick<MatchOptions, 'stopMinutes' | 'splitAfterMinutes'> {
  graphBytes: SharedArrayBuffer;
  wanted: Record<'points' | 'roads' | 'stops' | 'totals', boolean>;
}

/** A chunk's share of each output, already encoded. */
export interface ChunkResult {
  routes: Uint8Array;
  points: string;
  roads: string;
  stops: string;
  tallies: RoadTallies;
  summary: MatchSummary;
}

/** Matches and encodes chunks; the same code runs on the main thread and in workers. */
export class ChunkMatcher {
  private readonly matcher: Matcher;
  private readonly options: MatchOptions;
  private readonly encoder = new RouteGeoJsonEncoder();

  constructor(private readonly job: Job) {
    const { graphBytes, wanted, stopMinutes, splitAfterMinutes } = job;
    this.matcher = new Matcher(new RoadGraph(graphBytes));
    const traversals = wanted.roads || wanted.totals;
    this.options = { fixes: wanted.points, traversals, stops: wanted.stops, stopMinutes, splitAfterMinutes };
  }

  run(traces: readonly Trace[]): ChunkResult {
    const { wanted } = this.job;
    const result = { points: '', roads: '', stops: '', tallies: new Map(), summary: emptySummary() };
    for (const trace of traces) {
      const match = this.matchAlone(trace);
      this.encoder.add(match);
      countMatch(result.summary, match);
      if (wanted.points) result.points += POINTS_TABLE.rows(trace, match);
      if (wanted.roads) result.roads += ROADS_TABLE.rows(match);
      if (wanted.stops) result.stops += STOPS_TABLE.rows(match);
      if (wanted.totals)
        for (const traversal of match.traversals ?? []) countTraversal(result.tallies, traversal);
    }
    return { ...result, routes: this.encoder.take() };
  }

  /** One trace that trips the matcher must not cost the batch; the failure shows as that trace's reason. */
  private matchAlone(trace: Trace): TraceMatch {
    try {
      return this.matcher.match(trace, this.options);
    } catch (error) {
      return failedMatch(trace, `roadweave failed on this trace (${String(error)})`);
    }
  }
}
