import type { RoutePart } from '@roadweave/core';
import { lineLengthMetres } from '@roadweave/geom';
import { lineOf, type RoadGraph } from '@roadweave/roadgraph';
import type { Candidate } from '../lattice/candidate.js';
import { breachesOf } from '../route/flags.js';
import { joinPaths, lengthOf, roadsOf } from '../route/route.js';
import type { LiveObservation } from './observer.js';

/** A piece of route that will not change. Pieces with the same `part` join end to start. */
export interface SettledPiece extends Pick<
  RoutePart,
  'part' | 'lonLats' | 'roads' | 'lengthMetres' | 'startTime' | 'endTime' | 'flags'
> {
  kind: 'road' | 'offroad';
}

/** Candidates that are joined in one way. */
interface Run {
  kind: SettledPiece['kind'];
  isNewPart: boolean;
  candidates: Candidate[];
}

const observationOf = (candidate: Candidate): LiveObservation => candidate.observation as LiveObservation;

/** Turns settled candidates into pieces of route, as they come. */
export class SettledRoute {
  /** The number of the fix up to which the route has settled. */
  fixCount = 0;
  private last?: Candidate;
  /** How the last candidate was joined to the one before, if at all. */
  private joint?: Run['kind'];
  private part = -1;
  private owesNewPart = false;

  constructor(private readonly graph: RoadGraph) {}

  extend(candidates: readonly Candidate[]): SettledPiece[] {
    const runs: Run[] = [];
    for (const candidate of candidates) {
      this.fixCount = candidate.observation.point;
      if (candidate.ignoresObservation) continue;
      const { last } = this;
      const joint = last && jointOf(last, candidate);
      if (last && joint) {
        const isNewPart = joint !== this.joint;
        if (isNewPart || runs.length === 0) runs.push({ kind: joint, isNewPart, candidates: [last] });
        runs[runs.length - 1].candidates.push(candidate);
      }
      [this.last, this.joint] = [candidate, joint];
    }
    return runs.flatMap((run) => {
      const piece = this.pieceOf(run);
      this.owesNewPart ||= run.isNewPart;
      if (piece.lengthMetres === 0) return [];
      if (this.owesNewPart) this.part++;
      this.owesNewPart = false;
      return { part: this.part, ...piece };
    });
  }

  private pieceOf({ kind, candidates }: Run): Omit<SettledPiece, 'part'> {
    const { graph } = this;
    const observations = candidates.map(observationOf);
    const common = {
      kind,
      startTime: observations[0].time,
      endTime: observations[observations.length - 1].time,
    };
    if (kind === 'offroad') {
      const lonLats = Float64Array.from(observations.flatMap(({ lon, lat }) => [lon, lat]));
      return { ...common, lonLats, roads: [], lengthMetres: lineLengthMetres(lonLats), flags: [] };
    }
    const route = joinPaths(graph, candidates, [0, 0]);
    const flags = breachesOf(graph, route.pieces);
    if (observations.slice(1).some(({ followsGap }) => followsGap)) flags.push('gap');
    return {
      ...common,
      lonLats: lineOf(graph, route.pieces),
      roads: roadsOf(graph, route),
      lengthMetres: lengthOf(route),
      flags,
    };
  }
}

/** Off the roads, no line is drawn where the fixes do not show one. */
function jointOf(from: Candidate, to: Candidate): Run['kind'] | undefined {
  if (to.path) return 'road';
  return (from.isOnRoad && to.isOnRoad) || observationOf(to).followsOutage ? undefined : 'offroad';
}
