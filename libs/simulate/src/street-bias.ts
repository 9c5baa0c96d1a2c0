import { RADIANS_PER_DEGREE } from '@roadweave/geom';
import type { Random } from './random.js';

/** A street ends at a turn whose cosine is below this, and otherwise after about this far. */
const STREET = { leastCosine: 0.7, metres: 600 };
/** Most streets are mild and a few are very bad, so the size of the error is itself drawn, with this spread. */
const LOG_SPREAD = 0.6;
/** A receiver's filter takes this long to follow a change. */
const EASING_SECONDS = 4;

/**
 * A sideways error that belongs to a street: its walls reflect the signals all one way,
 * the lane is off its middle, and the map draws it a little out of place.
 */
export class StreetBias {
  private streetRadians = NaN;
  private target = [0, 0];
  private readonly current = [0, 0];

  constructor(
    private readonly sigmaMetres: number,
    private readonly random: Random,
  ) {}

  /** Moves on by some metres and seconds, and adds the bias there to an offset east and north. */
  addTo(offset: number[], bearingDegrees: number, metres: number, seconds: number): void {
    const { random, current } = this;
    const radians = bearingDegrees * RADIANS_PER_DEGREE;
    const goesOn = Math.cos(radians - this.streetRadians) > STREET.leastCosine;
    if (!goesOn || random.chance(1 - Math.exp(-metres / STREET.metres))) {
      const rightMetres = this.sigmaMetres * random.normal() * Math.exp(LOG_SPREAD * random.normal());
      this.target = [rightMetres * Math.cos(radians), -rightMetres * Math.sin(radians)];
      this.streetRadians = radians;
    }
    const followed = 1 - Math.exp(-seconds / EASING_SECONDS);
    for (const axis of [0, 1]) {
      offset[axis] += current[axis] += followed * (this.target[axis] - current[axis]);
    }
  }
}
