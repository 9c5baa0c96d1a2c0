import { GrowableArray } from '@roadweave/core';

/** OSM's own precision, which fits 32 bits. */
const UNITS_PER_DEGREE = 1e7;

/** The positions of OSM nodes by id, in 16 bytes a node. Add them all, `seal`, then look them up. */
export class NodeTable {
  private readonly ids = new GrowableArray(Float64Array);
  private readonly lons = new GrowableArray(Int32Array);
  private readonly lats = new GrowableArray(Int32Array);
  private isSorted = true;
  private lastFound = 0;

  add(id: number, lon: number, lat: number): void {
    if (this.ids.length > 0 && id < this.ids.values[this.ids.length - 1]) this.isSorted = false;
    this.ids.push(id);
    this.lons.push(Math.round(lon * UNITS_PER_DEGREE));
    this.lats.push(Math.round(lat * UNITS_PER_DEGREE));
  }

  seal(): void {
    if (this.isSorted) return;
    // Sorting plain numbers and searching for each is far lighter than sorting with a comparator.
    const [ids, lons, lats] = [this.ids, this.lons, this.lats].map((column) => column.view().slice());
    this.ids.view().sort();
    ids.forEach((id, added) => {
      const node = this.search(id);
      this.lons.values[node] = lons[added];
      this.lats.values[node] = lats[added];
    });
    this.isSorted = true;
  }

  /** The index of the node with this id, or -1. */
  find(id: number): number {
    // The nodes of a way were mostly created one after another.
    const next = this.lastFound + 1;
    const isNext = next < this.ids.length && this.ids.values[next] === id && this.ids.values[next - 1] !== id;
    return (this.lastFound = isNext ? next : this.search(id));
  }

  lon(node: number): number {
    return this.lons.values[node] / UNITS_PER_DEGREE;
  }

  lat(node: number): number {
    return this.lats.values[node] / UNITS_PER_DEGREE;
  }

  /** Finds the first of equal ids. */
  private search(id: number): number {
    const ids = this.ids.values;
    let low = 0;
    let high = this.ids.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (ids[middle] < id) low = middle + 1;
      else high = middle;
    }
    return low < this.ids.length && ids[low] === id ? low : -1;
  }
}
