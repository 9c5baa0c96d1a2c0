import { norm } from '@roadweave/geom';
import { type LinkIndex, Probe, reverseOf, type RoadGraph } from '@roadweave/roadgraph';
import type { Dictionaries } from '@roadweave/tokenizer';
import type { Move, PlaneFix, Spot } from './lattice.js';
import { canDrive, ShortestDrives } from './shortest-drives.js';

/** A fix's nearest place on a directed edge. */
export interface EdgeSpot extends Spot {
  edge: number;
  alongMetres: number;
}

/** A fix's spots lie on the nearest links within this distance. */
const NEAR = { links: 12, metres: 50, noises: 4 };
/** A drive between two fixes is at most this long, given the straight line between them. */
const LONGEST_DRIVE = { straights: 1.7, metres: 200 };
/** No drive is sought between fixes further apart than this. */
const LONGEST_STEP_METRES = 10_000;

/**
 * The topology mask for real traces, whose fixes fall anywhere between road points.
 * A spot's successors are the spots of the next fix that a short drive leads to.
 */
export class DriveLayers {
  private readonly graph: RoadGraph;
  private readonly probe: Probe;
  private readonly drives: ShortestDrives;

  constructor(
    private readonly dictionaries: Dictionaries,
    private readonly index: LinkIndex,
  ) {
    this.graph = dictionaries.graph;
    this.probe = new Probe(this.graph);
    this.drives = new ShortestDrives(this.graph);
  }

  /** In the order of their edges, which says nothing about which is likelier. */
  spotsNear({ eastMetres, northMetres, noiseMetres }: PlaneFix): EdgeSpot[] {
    const { graph, probe } = this;
    const { projection, points } = this.dictionaries;
    const [lon, lat] = [projection.lon(eastMetres), projection.lat(northMetres)];
    const radiusMetres = Math.max(NEAR.metres, NEAR.noises * noiseMetres);
    probe.moveTo(lon, lat);
    const places = this.index.near(lon, lat, radiusMetres).map((link) => {
      probe.projectOnto(link);
      const { alongMetres: onLinkMetres, eastMetres: east, northMetres: north } = probe;
      return { link, onLinkMetres, east, north, metres: norm(east, north) };
    });
    const edgesOf = (link: number): number[] =>
      [2 * link, 2 * link + 1].filter((edge) => canDrive(graph, edge));
    return places
      .filter(({ link, metres }) => metres <= radiusMetres && edgesOf(link).length > 0)
      .sort((a, b) => a.metres - b.metres)
      .slice(0, NEAR.links)
      .sort((a, b) => a.link - b.link)
      .flatMap(({ link, onLinkMetres, east, north }) =>
        edgesOf(link).map((edge) => {
          const alongMetres = graph.alongLink(edge, onLinkMetres);
          return {
            point: points.nearestOnLink(link, onLinkMetres),
            offsetEastMetres: east,
            offsetNorthMetres: north,
            bearingDegrees: graph.bearingAt(edge, alongMetres),
            moves: [],
            edge,
            alongMetres,
          };
        }),
      );
  }

  /** Gives the spots of one fix their moves, and returns the spots of the next that they reach. */
  extend(layer: readonly EdgeSpot[], from: PlaneFix, to: PlaneFix): EdgeSpot[] {
    const straightMetres = norm(to.eastMetres - from.eastMetres, to.northMetres - from.northMetres);
    if (straightMetres > LONGEST_STEP_METRES) return [];
    // This also leaves the probe at the fix.
    const spots = this.spotsNear(to);
    const mostMetres = LONGEST_DRIVE.straights * straightMetres + LONGEST_DRIVE.metres;
    const targets = new Set(spots.map(({ edge }) => edge));
    const reached = new Set<EdgeSpot>();
    for (const start of layer) {
      const leftMetres = mostMetres - (this.graph.edgeMetres(start.edge) - start.alongMetres);
      const ways = this.drives.find(start.edge, targets, this.probe, leftMetres);
      ways.set(start.edge, []);
      start.moves = [];
      for (const end of spots) {
        const edges = ways.get(end.edge);
        const move = edges && this.moveAlong(start, edges, end);
        if (!move || move.metres > mostMetres) continue;
        start.moves.push(move);
        reached.add(end);
      }
    }
    return spots.filter((spot) => reached.has(spot));
  }

  private moveAlong(start: EdgeSpot, edges: readonly number[], to: EdgeSpot): Move<EdgeSpot> {
    const move = { to, edges, metres: to.alongMetres - start.alongMetres, squaredRightAngles: 0, uTurns: 0 };
    let previous = start.edge;
    for (const edge of edges) {
      move.metres += this.graph.edgeMetres(previous);
      move.squaredRightAngles += this.graph.rightAnglesBetween(previous, edge) ** 2;
      if (edge === reverseOf(previous)) move.uTurns++;
      previous = edge;
    }
    return move;
  }
}
