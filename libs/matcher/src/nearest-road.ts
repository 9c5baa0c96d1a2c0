import { norm } from '@roadweave/geom';
import { type LinkIndex, Probe, type RoadGraph } from '@roadweave/roadgraph';

/** Measures how far places are from the network. */
export class NearestRoad {
  /** Beyond this, a place is simply away from the roads. */
  static readonly REACH_METRES = 200;
  private readonly probe: Probe;

  constructor(
    graph: RoadGraph,
    private readonly index: LinkIndex,
  ) {
    this.probe = new Probe(graph);
  }

  /** `NaN` if no road is within reach. */
  metresFrom(lon: number, lat: number): number {
    const { probe } = this;
    let leastMetres = Infinity;
    probe.moveTo(lon, lat);
    for (const link of this.index.near(lon, lat, NearestRoad.REACH_METRES)) {
      probe.projectOnto(link);
      leastMetres = Math.min(leastMetres, norm(probe.eastMetres, probe.northMetres));
    }
    return leastMetres <= NearestRoad.REACH_METRES ? leastMetres : NaN;
  }
}
