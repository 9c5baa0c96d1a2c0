/** Seeded random draws: a Weyl sequence through the finaliser of MurmurHash3. */
export class Random {
  private state: number;

  /** @param stream - Gives each of many things made from one seed draws of its own. */
  constructor(seed: number, stream = 0) {
    this.state = scramble(scramble(seed) + stream);
  }

  /** From 0 up to 1. */
  uniform(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    return (scramble(this.state) >>> 0) / 2 ** 32;
  }

  /** With mean 0 and standard deviation 1. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  between(least: number, most: number): number {
    return least + (most - least) * this.uniform();
  }

  /** Evenly spread in its logarithm. */
  logBetween(least: number, most: number): number {
    return least * (most / least) ** this.uniform();
  }

  /** A whole number from 0 up to `count`. */
  below(count: number): number {
    return Math.floor(count * this.uniform());
  }

  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }
}

function scramble(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}
