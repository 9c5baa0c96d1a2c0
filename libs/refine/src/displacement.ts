import { RADIANS_PER_DEGREE } from '@roadweave/geom';
import type { RoadGraph } from '@roadweave/roadgraph';
import { spanCountOf, spanMetresOf } from './knots.js';
import type { Offsets, Measurement } from './offset-votes.js';

/** A place on the network, and how far it should move. The links that meet at a node share one. */
export class Knot {
  eastMetres = 0;
  northMetres = 0;
  readonly neighbours: { knot: Knot; stiffness: number }[] = [];
  /** The sums of the measurements' normal equations. */
  readonly sums = { eastEast: 0, eastNorth: 0, northNorth: 0, east: 0, north: 0 };
}

/** A link that the traces say something about. */
export interface MeasuredLink {
  link: number;
  knots: Knot[];
  /** For each knot; `undefined` where too few traces passed. */
  measurements: (Measurement | undefined)[];
  /** For each knot, the direction to the right of the link, east and north. */
  rights: [number, number][];
}

/** The variance that a map's error gains with each metre along a road: some 5 m over 50 m. */
const ERROR_VARIANCE_PER_METRE = 0.5;
/** A weak pull towards staying put, which settles what the traces cannot see: a shift along a road. */
const STAYING_WEIGHT = 1 / 40 ** 2;
/** However many traces agree, their shared error leaves this much doubt. */
const LEAST_ERROR_METRES = 1.5;
/** A spread that is measured on few votes may be small by luck. */
const LEAST_SPREAD_METRES = 4;
const SWEEPS = 60;

/** The variance of a measured offset. That of a median is π/2 times that of a mean. */
export function varianceOf({ spreadMetres, votes }: Measurement): number {
  return ((Math.PI / 2) * Math.max(LEAST_SPREAD_METRES, spreadMetres) ** 2) / votes;
}

/** About how far a knot's shift may be off, in metres. Away from the measured knots it is more and more a guess. */
export function standardErrorAt(
  graph: RoadGraph,
  { link, measurements }: MeasuredLink,
  knot: number,
): number {
  const variancePerSpan = ERROR_VARIANCE_PER_METRE * spanMetresOf(graph, link);
  const variances = measurements.map((one, at) =>
    one ? varianceOf(one) + variancePerSpan * Math.abs(at - knot) : Infinity,
  );
  return Math.sqrt(Math.min(...variances));
}

/**
 * Finds the smooth displacement of the network that best explains the traces' offsets, by least squares.
 * A road shows only how far it lies sideways; where roads cross, their junction is fixed in both directions.
 */
export function measureLinks(graph: RoadGraph, offsets: Offsets): MeasuredLink[] {
  const knotOfNode = new Map<number, Knot>();
  const knotAt = (node: number): Knot =>
    knotOfNode.get(node) ?? (knotOfNode.set(node, new Knot()).get(node) as Knot);
  const measured: MeasuredLink[] = [];
  for (const link of offsets.links()) {
    const measurements = Array.from({ length: spanCountOf(graph, link) + 1 }, (_, knot) =>
      offsets.measure(link, knot),
    );
    if (!measurements.some(Boolean)) continue;
    const [head, tail] = [0, 1].map((side) => knotAt(graph.arrays.edgeHead[2 * link + side]));
    const knots = [tail, ...measurements.slice(2).map(() => new Knot()), head];
    const spanMetres = spanMetresOf(graph, link);
    const rights = knots.map((_, at): [number, number] => {
      const radians = graph.bearingAt(2 * link, at * spanMetres) * RADIANS_PER_DEGREE;
      return measurements[at]?.right ?? [Math.cos(radians), -Math.sin(radians)];
    });
    const stiffness = 1 / (ERROR_VARIANCE_PER_METRE * Math.max(spanMetres, 5));
    knots.forEach((knot, at) => {
      const measurement = measurements[at];
      if (measurement) pull(knot, measurement, rights[at]);
      for (const other of [at - 1, at + 1]) {
        if (knots[other]) knot.neighbours.push({ knot: knots[other], stiffness });
      }
    });
    measured.push({ link, knots, measurements, rights });
  }

  const all = [...new Set(measured.flatMap(({ knots }) => knots))];
  for (let sweep = 0; sweep < SWEEPS; sweep++) all.reverse().forEach(relax);
  return measured;
}

function pull({ sums }: Knot, measurement: Measurement, [east, north]: [number, number]): void {
  const weight = 1 / (varianceOf(measurement) + LEAST_ERROR_METRES ** 2);
  sums.eastEast += weight * east * east;
  sums.eastNorth += weight * east * north;
  sums.northNorth += weight * north * north;
  sums.east += weight * east * measurement.offsetMetres;
  sums.north += weight * north * measurement.offsetMetres;
}

/** One step of Gauss-Seidel: moves a knot to where its measurements and its neighbours balance. */
function relax(knot: Knot): void {
  const { sums, neighbours } = knot;
  let { east, north } = sums;
  let stiffness = STAYING_WEIGHT;
  for (const neighbour of neighbours) {
    stiffness += neighbour.stiffness;
    east += neighbour.stiffness * neighbour.knot.eastMetres;
    north += neighbour.stiffness * neighbour.knot.northMetres;
  }
  const eastEast = sums.eastEast + stiffness;
  const northNorth = sums.northNorth + stiffness;
  const determinant = eastEast * northNorth - sums.eastNorth ** 2;
  knot.eastMetres = (northNorth * east - sums.eastNorth * north) / determinant;
  knot.northMetres = (eastEast * north - sums.eastNorth * east) / determinant;
}
