import { planarLength, type PlanarLine, reversedLine, vertexDistance } from '@roadweave/geom';

/** A step counts as following the axis if it advances along it by this share of its own length. */
const MIN_ADVANCE_SHARE = 0.5;

/** One pass, and how it lies relative to the current axis. */
export class Pass {
  readonly count: number;
  readonly length: number;
  /** Whether `fixes` now runs against the order in which it was given. */
  reversed = false;
  /** For each fix, how far along the axis it lies (`NaN`: out of reach), and how far to its left. */
  readonly alongs: number[];
  readonly offsets: number[];
  /** The stretch of the axis, or of its prolongation, that the pass follows. */
  from = Infinity;
  to = -Infinity;
  /** Its mean distance from the axis; `NaN` if it follows none of it. */
  misfit = NaN;
  /** Its say in the result: `weight`, lessened by misfit. */
  trust: number;

  constructor(
    public fixes: PlanarLine,
    readonly weight: number,
  ) {
    this.trust = weight;
    this.count = fixes.length / 2;
    this.length = planarLength(fixes);
    this.alongs = new Array<number>(this.count).fill(NaN);
    this.offsets = this.alongs.slice();
  }

  turnRound(): void {
    this.fixes = reversedLine(this.fixes);
    this.alongs.reverse();
    this.offsets.reverse();
    this.reversed = !this.reversed;
  }

  /** Whether the step that ends at a fix runs along the axis, rather than across, back or out of reach. */
  follows(fix: number): boolean {
    return (
      this.alongs[fix] - this.alongs[fix - 1] > MIN_ADVANCE_SHARE * vertexDistance(this.fixes, fix - 1, fix)
    );
  }

  /** Sets `from`, `to` and `misfit`. Where the pass is out of reach though the axis goes on, `reach` counts. */
  measure(axisLength: number, reach: number): void {
    const { alongs, offsets } = this;
    const spanOnAxis = (from: number, to: number): number =>
      Math.max(0, Math.min(to, axisLength) - Math.max(from, 0));
    let followed = 0;
    let area = 0;
    let astray = 0;
    let previous = -1;
    this.from = Infinity;
    this.to = -Infinity;
    for (let fix = 0; fix < this.count; fix++) {
      const along = alongs[fix];
      if (Number.isNaN(along)) continue;
      if (this.follows(fix)) {
        const span = spanOnAxis(alongs[previous], along);
        followed += span;
        area += (span * (Math.abs(offsets[previous]) + Math.abs(offsets[fix]))) / 2;
        this.from = Math.min(this.from, alongs[previous]);
        this.to = Math.max(this.to, along);
      } else if (previous < fix - 1) {
        const leftAt = previous < 0 ? along - vertexDistance(this.fixes, 0, fix) : alongs[previous];
        astray += spanOnAxis(leftAt, along);
      }
      previous = fix;
    }
    if (followed === 0) {
      this.misfit = NaN;
      return;
    }
    astray += spanOnAxis(
      alongs[previous],
      alongs[previous] + vertexDistance(this.fixes, previous, this.count - 1),
    );
    this.misfit = (area + reach * astray) / (followed + astray);
  }
}
