import { linkOf, reverseOf, type RoadGraph } from '@roadweave/roadgraph';
import type { Candidate } from './candidate.js';
import { PathCursor } from './path-cursor.js';

/** What the path to a candidate is like. One is reused for step after step. */
export class PathSummary {
  metres = NaN;
  /** Metres, each weighted by its road's reluctance. */
  minorMetres = NaN;
  oneWayMetres = NaN;
  irregularMetres = NaN;
  /** At the roads' usual speeds; 0 where the map has none. */
  usualSeconds = NaN;
  junctions = NaN;
  squareRightAngles = NaN;
  uTurns = NaN;

  private readonly path: PathCursor;

  constructor(private readonly graph: RoadGraph) {
    this.path = new PathCursor(graph);
  }

  of(candidate: Candidate): this {
    const { graph } = this;
    const { linkReluctance, edgeSpeedKmh } = graph.arrays;
    this.metres = this.minorMetres = this.oneWayMetres = this.irregularMetres = 0;
    this.usualSeconds = this.junctions = this.squareRightAngles = 0;
    this.uTurns = Number(candidate.turnedRound);
    for (const path = this.path.of(candidate); path.next();) {
      const { edge, lastEdge, metres } = path;
      this.metres += metres;
      this.minorMetres += metres * linkReluctance[linkOf(edge)];
      if (graph.isOneWay(edge)) this.oneWayMetres += metres;
      if (!graph.isLegal(edge)) this.irregularMetres += metres;
      if (edgeSpeedKmh[edge] > 0) this.usualSeconds += (3.6 * metres) / edgeSpeedKmh[edge];
      if (lastEdge === reverseOf(edge)) {
        this.uTurns++;
      } else if (lastEdge >= 0 && path.exitCount > 2) {
        this.junctions++;
        this.squareRightAngles += graph.rightAnglesBetween(lastEdge, edge) ** 2;
      }
    }
    return this;
  }
}
