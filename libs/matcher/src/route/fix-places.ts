import { firstAtLeast, type FlaggedStretch, type SnappedFixes } from '@roadweave/core';
import { distanceMetres } from '@roadweave/geom';
import type { RoadGraph, TagChoice } from '@roadweave/roadgraph';
import type { Drive } from '../fixes/drive.js';
import { listFlagged } from './flags.js';
import type { BuiltPart } from './parts.js';
import { pieceAt, Placer } from './placement.js';
import { corneringProgress, expectedProgress, type Pace } from './progress.js';
import { timelineOf, vertexMetresOf } from './timeline.js';
import { Timetable } from './timetable.js';
import { Traversals } from './traversals.js';

/** A place on the network. */
interface Place {
  edge: number;
  metres: number;
  routeMetres: number;
}

/** A trace's parts with every fix placed on them. The plain routes do not need this, so it is made on request. */
export class FixPlaces {
  /** For each road part, how far along its route each of its points lies. */
  private readonly placesMetres: (Float64Array | undefined)[];

  constructor(
    private readonly graph: RoadGraph,
    private readonly drive: Drive,
    private readonly builtParts: readonly BuiltPart[],
    private readonly partOfPoint: Int32Array,
    private readonly pace?: Pace,
  ) {
    const placer = new Placer(graph);
    this.placesMetres = builtParts.map(
      ({ onRoad }) => onRoad && placer.placeAll(drive, onRoad.route, onRoad.observedPoints),
    );
  }

  /** Where a point lies, if it is on a road. */
  placeOf(point: number): Place | undefined {
    const built = this.partOfPoint[point];
    if (built < 0) return undefined;
    const { first, last, onRoad } = this.builtParts[built];
    const placesMetres = this.placesMetres[built];
    if (!onRoad || !placesMetres) return undefined;
    // The points of a pause between trips lie at the end of the part that they belong to.
    const routeMetres = placesMetres[Math.min(last, Math.max(first, point)) - first];
    const piece = pieceAt(onRoad.route, routeMetres);
    const { edge, fromMetres } = onRoad.route.pieces[piece];
    return { edge, metres: fromMetres + routeMetres - onRoad.route.pieceStartsMetres[piece], routeMetres };
  }

  /** Fills in where the drive's fixes lie. */
  snap(snapped: SnappedFixes): void {
    const { graph } = this;
    const { trace, fixes } = this.drive;
    const lonLat = new Float64Array(2);
    let [lastRoad, lastId] = [-1, ''];
    fixes.forEach((fix, point) => {
      if (this.partOfPoint[point] < 0) return;
      const built = this.builtParts[this.partOfPoint[point]];
      snapped.parts[fix] = built.part.part;
      snapped.confidences[fix] = confidenceAt(built, point);
      const place = this.placeOf(point);
      if (!place) return;
      const { edge, metres } = place;
      graph.locate(edge, metres, lonLat);
      if (graph.roadOf(edge) !== lastRoad) lastId = graph.roadId((lastRoad = graph.roadOf(edge)));
      snapped.edges[fix] = edge;
      snapped.edgeMetres[fix] = metres;
      snapped.routeMetres[fix] = place.routeMetres;
      snapped.lons[fix] = lonLat[0];
      snapped.lats[fix] = lonLat[1];
      snapped.roads[fix] = lastId;
      snapped.offsetsMetres[fix] = graph.alongRoad(edge, metres);
      snapped.distancesMetres[fix] = distanceMetres(trace.lons[fix], trace.lats[fix], lonLat[0], lonLat[1]);
    });
    for (const { onRoad } of this.builtParts) {
      // A fix that thinning left out is as open as the next one that it kept.
      onRoad?.observedPoints.forEach((last, observed, points) => {
        for (let point = (points[observed - 1] ?? last - 1) + 1; point <= last; point++) {
          snapped.alternatives[fixes[point]] = onRoad.observedAlternatives[observed];
        }
      });
    }
  }

  /** One for each road part. */
  traversals(tagsOf?: TagChoice): Traversals[] {
    return this.builtParts.flatMap(({ part, onRoad }, built) =>
      onRoad ? new Traversals(this.graph, part, onRoad, this.timetableOf(built), tagsOf) : [],
    );
  }

  flagged(): FlaggedStretch[] {
    return this.builtParts.flatMap(({ part, onRoad }, built) =>
      onRoad && part.flags.length > 0
        ? listFlagged(this.graph, part.part, onRoad, this.timetableOf(built))
        : [],
    );
  }

  /** Gives each part its timeline. */
  addTimelines(): void {
    this.builtParts.forEach(
      (built, at) => (built.part.timeline = timelineOf(this.graph, built, this.timetableOf(at))),
    );
  }

  private timetableOf(built: number): Timetable {
    const { graph, drive, pace } = this;
    const { first, last, onRoad } = this.builtParts[built];
    const placesMetres = this.placesMetres[built] ?? placesOffRoads(this.builtParts[built]);
    const points: number[] = [];
    for (let point = first; point <= last; point++) {
      if (!onRoad || this.partOfPoint[point] >= 0) points.push(point);
    }
    const theirMetres = points.map((point) => placesMetres[point - first]);
    const progress =
      onRoad &&
      (pace ? expectedProgress(onRoad.route, pace) : corneringProgress(graph, onRoad.route, drive.mode));
    return new Timetable(drive, points, theirMetres, progress, Boolean(pace && onRoad));
  }
}

/** That of the step which a point ends or lies in. The points of a pause between trips have the nearest step's. */
function confidenceAt({ part, last, onRoad }: BuiltPart, point: number): number {
  if (!onRoad?.observedConfidences) return part.confidence;
  return onRoad.observedConfidences[firstAtLeast(onRoad.observedPoints, Math.min(last, point))];
}

/** A point that only jitters round a vertex of the part's line lies at that vertex. */
function placesOffRoads(built: BuiltPart): Float64Array {
  const { first, last, linePoints = [] } = built;
  const placesMetres = new Float64Array(last - first + 1);
  vertexMetresOf(built).forEach((metres, vertex) =>
    placesMetres.fill(metres, linePoints[vertex] - first, (linePoints[vertex + 1] ?? last + 1) - first),
  );
  return placesMetres;
}

export function unsnappedFixes(count: number): SnappedFixes {
  const unknown = (): Float64Array => new Float64Array(count).fill(NaN);
  return {
    parts: new Int32Array(count).fill(-1),
    lons: unknown(),
    lats: unknown(),
    roads: new Array<string | undefined>(count).fill(undefined),
    offsetsMetres: unknown(),
    distancesMetres: unknown(),
    confidences: unknown(),
    edges: new Int32Array(count).fill(-1),
    edgeMetres: unknown(),
    routeMetres: unknown(),
    pieces: [],
    alternatives: new Uint8Array(count),
  };
}
