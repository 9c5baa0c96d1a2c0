import { norm } from '@roadweave/geom';
import { linkOf, reverseOf, type RoadGraph, Strokes } from '@roadweave/roadgraph';
import type { Arc, Candidate } from '../lattice/candidate.js';
import { PathCursor } from '../lattice/path-cursor.js';
import { metresApart } from '../lattice/step-costs.js';
import { squash } from './step-features.js';

/** Stored models depend on the number, order and scale of the features. */
export const PATH_FEATURE_COUNT = 47;

/** A path's sums are counted in these units, so that rivals differ by about 1. */
const UNIT = { metres: 200, seconds: 20, junctions: 3, turns: 1.5, nats: 3 };
const TURN_RIGHT_ANGLES = { least: 0.5, sharp: 1.3 };
const SPEED_KMH = { unknown: 45, fast: 80 };
/** A stroke's rank runs from 0 to 1 between these lengths. */
const STROKE_METRES = { least: 100, most: 5000 };
/** Vehicles wait this near to a junction, so fixes are likelier there. */
const QUEUE_METRES = { usual: 25, most: 200 };

/** How a vehicle gets on in the steps round another: in metres, and in seconds at the roads' usual speeds, each second. */
export interface Pace {
  metres: number;
  usualSeconds: number;
}

/** Describes one of the rival ways to an observation: its roads and turns, its time, and the place where it ends. */
export class PathFeatures {
  private readonly path: PathCursor;
  private readonly strokes: Strokes;
  private readonly strokeRanks: Float32Array;

  constructor(private readonly graph: RoadGraph) {
    this.path = new PathCursor(graph);
    this.strokes = new Strokes(graph);
    this.strokeRanks = new Float32Array(graph.edgeCount / 2);
  }

  usualSecondsPerMetre(edge: number): number {
    return 3.6 / (this.graph.arrays.edgeSpeedKmh[edge] || SPEED_KMH.unknown);
  }

  /** Writes {@link PATH_FEATURE_COUNT} numbers. */
  write({ step, ownNats }: Arc, pace: Pace, row: Float32Array): void {
    row.fill(0);
    // With the search's own cost, a model can tell how far to trust that.
    row[PATH_FEATURE_COUNT - 1] = ownNats / UNIT.nats;
    if (step.ignoresObservation) row[0] = 1;
    else if (!step.isOnRoad) row[1] = 1;
    else {
      this.writePlace(step, row);
      if (step.path) this.writePath(step, pace, row);
      else row[2] = Number(step.previous !== undefined);
    }
  }

  private writePlace({ edge, alongMetres, distanceMetres, observation }: Candidate, row: Float32Array): void {
    const { graph } = this;
    const leftMetres = graph.edgeMetres(edge) - alongMetres;
    const noises = distanceMetres / observation.noiseMetres;
    let write = 3;
    row[write++] = squash(distanceMetres, 8);
    row[write++] = squash(noises, 1.5);
    row[write++] = Math.min(3, noises ** 2 / 8);
    row[write++] = this.nearnessToJunction(edge, leftMetres);
    row[write++] = this.nearnessToJunction(reverseOf(edge), alongMetres);
    row[write++] = Number(leftMetres < 0.1);
    row[write++] = Number(this.exitCountAfter(edge) === 1);
    row[write++] = graph.arrays.linkReluctance[linkOf(edge)];
    row[write++] = this.strokeRankOf(edge);
    row[write++] = Number(graph.isOneWay(edge));
    row[write] = squash(Math.min(QUEUE_METRES.most, graph.edgeMetres(edge)), 50);
  }

  private writePath(step: Candidate, pace: Pace, row: Float32Array): void {
    const { graph } = this;
    const { linkReluctance, edgeSpeedKmh } = graph.arrays;
    let [metres, usualSeconds] = [0, 0];
    row[14] = Number(step.turnedRound) / UNIT.turns;
    for (const path = this.path.of(step); path.next();) {
      const { edge } = path;
      const [units, lowness] = [path.metres / UNIT.metres, 1 - this.strokeRankOf(edge)];
      metres += path.metres;
      usualSeconds += path.metres * this.usualSecondsPerMetre(edge);
      if (path.lastEdge >= 0) this.addTurn(path, row);
      let write = 27;
      row[write++] += units * linkReluctance[linkOf(edge)];
      row[write++] += units * lowness;
      row[write++] += units * lowness * lowness * lowness;
      row[write++] += graph.isOneWay(edge) ? units : 0;
      row[write++] += graph.isLegal(edge) ? 0 : units;
      row[write++] += edgeSpeedKmh[edge] >= SPEED_KMH.fast ? units : 0;
      row[write] +=
        (graph.rightAnglesBetween(edge, edge) * path.metres) / (graph.edgeMetres(edge) + 1) / UNIT.turns;
    }

    const { observation } = step;
    const previous = step.previous as Candidate;
    const straightMetres = metresApart(previous.anchor, observation);
    const detour = (metres - straightMetres) / (straightMetres + 50);
    const offsetChangeMetres = norm(
      step.offsetEastMetres - previous.offsetEastMetres,
      step.offsetNorthMetres - previous.offsetNorthMetres,
    );
    let write = 34;
    row[write++] = metres / UNIT.metres;
    row[write++] = usualSeconds / UNIT.seconds;
    row[write++] = 2 * Math.sign(detour) * squash(Math.abs(detour), 0.4);
    row[write++] = squash(offsetChangeMetres / observation.noiseMetres, 1.5);
    row[write++] = Number(previous.ignoresObservation);

    const seconds = observation.seconds - previous.anchor.seconds;
    if (!(seconds > 0)) return;
    const overPace = Math.log((metres + 30) / (pace.metres * seconds + 30));
    const overUsual = Math.log((usualSeconds + 3) / (pace.usualSeconds * seconds + 3));
    row[write++] = 2 * overPace;
    row[write++] = 2 * Math.min(2, overPace ** 2);
    row[write++] = 4 * Math.max(0, overPace) ** 2;
    row[write++] = 2 * overUsual;
    row[write++] = 2 * Math.min(2, overUsual ** 2);
    row[write++] = Math.min(4, metres / seconds / 10) ** 2 / 2;
    row[write] = Math.min(2, usualSeconds / seconds) ** 2;
  }

  private addTurn({ lastEdge, edge, exitCount }: PathCursor, row: Float32Array): void {
    const { graph } = this;
    const { linkReluctance } = graph.arrays;
    const one = 1 / UNIT.turns;
    const angles = graph.rightAnglesBetween(lastEdge, edge);
    if (edge === reverseOf(lastEdge)) row[exitCount === 1 ? 15 : 14] += one;
    else if (exitCount <= 2) row[16] += one * angles;
    else {
      const onward = this.strokes.onwardFrom(lastEdge);
      let write = 17;
      row[write++] += 1 / UNIT.junctions;
      row[write++] += exitCount > 3 ? 1 / UNIT.junctions : 0;
      row[write++] += one * angles;
      row[write++] += one * angles * angles;
      row[write++] += angles > TURN_RIGHT_ANGLES.least ? one : 0;
      row[write++] += angles > TURN_RIGHT_ANGLES.sharp ? one : 0;
      row[write++] += onward < 0 ? one : 0;
      row[write++] += onward >= 0 && onward !== edge && angles <= TURN_RIGHT_ANGLES.least ? one : 0;
      row[write++] += one * Math.abs(linkReluctance[linkOf(edge)] - linkReluctance[linkOf(lastEdge)]);
      row[write] += one * Math.abs(this.strokeRankOf(edge) - this.strokeRankOf(lastEdge));
    }
  }

  private strokeRankOf(edge: number): number {
    const { least, most } = STROKE_METRES;
    if (this.strokeRanks[linkOf(edge)] === 0) {
      const rank = Math.log(this.strokes.metresOf(edge) / least) / Math.log(most / least);
      this.strokeRanks[linkOf(edge)] = Math.min(1, Math.max(0.001, rank));
    }
    return this.strokeRanks[linkOf(edge)];
  }

  private exitCountAfter(edge: number): number {
    const { edgeHead, firstExitOfNode } = this.graph.arrays;
    return firstExitOfNode[edgeHead[edge] + 1] - firstExitOfNode[edgeHead[edge]];
  }

  /** From 1 at the next junction or dead end, to 0 far before it. */
  private nearnessToJunction(edge: number, leftMetres: number): number {
    while (leftMetres < QUEUE_METRES.most && this.exitCountAfter(edge) === 2) {
      edge = this.strokes.onwardFrom(edge);
      leftMetres += Math.max(1, this.graph.edgeMetres(edge));
    }
    return Math.exp(-leftMetres / QUEUE_METRES.usual);
  }
}
