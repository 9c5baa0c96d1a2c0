import { GrowableArray, type NetworkSink, type Road, type TurnRestriction } from '@roadweave/core';
import { UNITS_PER_DEGREE } from './graph-arrays.js';
import type { Profile } from './profiles.js';
import { readRoadRules } from './road-rules.js';

/** Keeps the roads that a profile can use, as compact columns, while a network is being read. */
export class CollectedRoads implements NetworkSink {
  readonly coordinates = new GrowableArray(Int32Array);
  /** One per vertex; 0 where the input has none. */
  readonly osmIds = new GrowableArray(Float64Array);
  readonly firstVertexOfRoad = new GrowableArray(Uint32Array);
  readonly reluctance = new GrowableArray(Float32Array);
  /** Two per road: in drawing direction, then against it. */
  readonly allowed = new GrowableArray(Uint8Array);
  readonly speedsKmh = new GrowableArray(Uint8Array);
  readonly ids: string[] = [];
  readonly names: string[] = [];
  readonly classes: string[] = [];
  readonly restrictions: TurnRestriction[] = [];

  constructor(readonly profile: Profile) {
    this.firstVertexOfRoad.push(0);
  }

  addRoad(road: Road): void {
    const rules = readRoadRules(road.tags, this.profile);
    if (!rules?.allowed.includes(true) || !this.addVertices(road)) return;
    this.ids.push(road.id);
    this.names.push(road.tags.name ?? road.tags.ref ?? '');
    this.classes.push(rules.roadClass);
    this.reluctance.push(rules.reluctance);
    for (const allowed of rules.allowed) this.allowed.push(Number(allowed));
    for (const speedKmh of rules.speedsKmh) this.speedsKmh.push(Math.min(255, Math.round(speedKmh)));
  }

  addRestriction(restriction: TurnRestriction): void {
    this.restrictions.push(restriction);
  }

  /** Adds a road's vertices without repeats, unless fewer than two remain. */
  private addVertices({ lonLats, nodeIds }: Road): boolean {
    const { coordinates, osmIds } = this;
    const first = osmIds.length;
    for (let vertex = 0; 2 * vertex < lonLats.length; vertex++) {
      const lon = Math.round(lonLats[2 * vertex] * UNITS_PER_DEGREE);
      const lat = Math.round(lonLats[2 * vertex + 1] * UNITS_PER_DEGREE);
      const osmId = nodeIds?.[vertex] ?? 0;
      const last = osmIds.length - 1;
      const repeats =
        last >= first &&
        osmIds.values[last] === osmId &&
        coordinates.values[2 * last] === lon &&
        coordinates.values[2 * last + 1] === lat;
      if (repeats) continue;
      coordinates.push(lon);
      coordinates.push(lat);
      osmIds.push(osmId);
    }
    if (osmIds.length - first < 2) {
      osmIds.length = first;
      coordinates.length = 2 * first;
      return false;
    }
    this.firstVertexOfRoad.push(osmIds.length);
    return true;
  }
}
