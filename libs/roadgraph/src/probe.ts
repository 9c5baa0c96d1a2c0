import { METRES_PER_DEGREE, metresPerLonDegree, nearestShare, norm, wrapDegrees } from '@roadweave/geom';
import { UNITS_PER_DEGREE } from './graph-arrays.js';
import type { RoadGraph } from './road-graph.js';

const DEGREES_PER_UNIT = 1 / UNITS_PER_DEGREE;

/**
 * Measures the graph from one place, in metres east and north of it.
 * It answers through its own fields, because it runs millions of times and must not allocate.
 */
export class Probe {
  /** The nearest point of the link last projected onto: metres along the link, and where it lies. */
  alongMetres = NaN;
  eastMetres = NaN;
  northMetres = NaN;

  private link = -1;
  private lon = NaN;
  private lat = NaN;
  private metresPerLon = NaN;

  constructor(private readonly graph: RoadGraph) {}

  moveTo(lon: number, lat: number): void {
    this.link = -1;
    this.lon = lon;
    this.lat = lat;
    this.metresPerLon = metresPerLonDegree(lat);
  }

  metresToNode(node: number): number {
    const { nodeCoordinates } = this.graph.arrays;
    return norm(this.east(nodeCoordinates[2 * node]), this.north(nodeCoordinates[2 * node + 1]));
  }

  /** Finds the nearest point of a link. */
  projectOnto(link: number): void {
    // A link's two edges are usually asked for one after the other.
    if (link === this.link) return;
    this.link = link;
    const { firstVertexOfLink, vertexCoordinates, vertexAlongMetres } = this.graph.arrays;
    const first = firstVertexOfLink[link];
    const end = firstVertexOfLink[link + 1];
    let startEast = this.east(vertexCoordinates[2 * first]);
    let startNorth = this.north(vertexCoordinates[2 * first + 1]);
    let leastSquared = Infinity;
    for (let vertex = first + 1; vertex < end; vertex++) {
      const stepEast = this.east(vertexCoordinates[2 * vertex]) - startEast;
      const stepNorth = this.north(vertexCoordinates[2 * vertex + 1]) - startNorth;
      const share = nearestShare(startEast, startNorth, stepEast, stepNorth);
      const east = startEast + share * stepEast;
      const north = startNorth + share * stepNorth;
      if (east * east + north * north < leastSquared) {
        leastSquared = east * east + north * north;
        this.eastMetres = east;
        this.northMetres = north;
        this.alongMetres = (1 - share) * vertexAlongMetres[vertex - 1] + share * vertexAlongMetres[vertex];
      }
      startEast += stepEast;
      startNorth += stepNorth;
    }
  }

  private east(lonUnits: number): number {
    return wrapDegrees(lonUnits * DEGREES_PER_UNIT - this.lon) * this.metresPerLon;
  }

  private north(latUnits: number): number {
    return (latUnits * DEGREES_PER_UNIT - this.lat) * METRES_PER_DEGREE;
  }
}
