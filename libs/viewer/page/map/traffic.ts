import { quantile } from '@roadweave/geom';
import type { Feature } from 'geojson';
import type { RoadView, TrafficView } from '../../src/map/views.js';
import { alongRamp, RAMP_LENGTH } from './palette.js';
import { lineShape } from './shapes.js';

export type Measure = 'count' | 'speed';

/** A few roads with wild speeds must not squeeze all the others into one colour. */
const TOP_SPEED_QUANTILE = 0.95;
const SPEED_STEP_KMH = 5;

/** The counts and speeds of the roads, and the classes by which they are coloured. */
export class Traffic {
  private readonly byRoad: Map<string, TrafficView[]>;
  /** For each measure, the least value of each colour of its ramp. */
  readonly classes: Record<Measure, number[]>;

  constructor(traffic: readonly TrafficView[]) {
    this.byRoad = Map.groupBy(traffic, ({ road }) => road);
    const valuesOf = (measure: Measure): number[] =>
      [...this.byRoad.keys()].flatMap((road) => this.valueOf(road, measure) ?? []);
    const mostCount = valuesOf('count').reduce((most, count) => Math.max(most, count), 1);
    const topKmh = quantile(valuesOf('speed'), TOP_SPEED_QUANTILE) || 0;
    const stepKmh = SPEED_STEP_KMH * Math.max(1, Math.round(topKmh / (RAMP_LENGTH - 1) / SPEED_STEP_KMH));
    this.classes = {
      count: alongRamp((at) => Math.max(at + 1, Math.round(mostCount ** (at / RAMP_LENGTH)))),
      speed: alongRamp((at) => at * stepKmh),
    };
  }

  /** An entry for each direction in which a road was driven. */
  on(road: string): TrafficView[] {
    return this.byRoad.get(road) ?? [];
  }

  /** The roads that have a value, the busiest on top. */
  shapes(roads: readonly RoadView[], measure: Measure): Feature[] {
    const classOf = (value: number, of: Measure): number =>
      this.classes[of].findLastIndex((least) => value >= least);
    return roads
      .flatMap(({ id, line }) => {
        const value = this.valueOf(id, measure);
        if (value === undefined) return [];
        const width = 2 + classOf(this.valueOf(id, 'count') ?? 1, 'count');
        return { id, line, width, colour: `${measure}-${classOf(value, measure)}` };
      })
      .sort((a, b) => a.width - b.width)
      .map(({ line, ...properties }) => lineShape('road', line, properties));
  }

  /** Of both directions together: their sum, or their median speeds weighted by their counts. */
  private valueOf(road: string, measure: Measure): number | undefined {
    const known = this.on(road).filter((one) => measure === 'count' || one.medianSpeedKmh !== undefined);
    if (known.length === 0) return undefined;
    const count = known.reduce((sum, { traversals }) => sum + traversals, 0);
    if (measure === 'count') return count;
    return (
      known.reduce((sum, { traversals, medianSpeedKmh = 0 }) => sum + traversals * medianSpeedKmh, 0) / count
    );
  }
}
