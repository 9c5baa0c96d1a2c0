import { distanceMetres } from '@roadweave/geom';
import { UNITS_PER_DEGREE } from '@roadweave/roadgraph';

/** Longitude and latitude. */
export type Position = readonly [number, number];

const unitsOf = (degrees: number): number => Math.round(degrees * UNITS_PER_DEGREE);

/** Equal for the positions that the graph takes to be one place, the two names of the antimeridian included. */
const keyOf = ([lon, lat]: Position): string => `${unitsOf(lon === -180 ? 180 : lon)},${unitsOf(lat)}`;

export const positionsOf = (lonLats: ArrayLike<number>): Position[] =>
  Array.from({ length: lonLats.length / 2 }, (_, vertex) => [lonLats[2 * vertex], lonLats[2 * vertex + 1]]);

/** A position at the graph's precision. */
export const snapped = ([lon, lat]: ArrayLike<number> & Iterable<number>): Position => [
  unitsOf(lon) / UNITS_PER_DEGREE,
  unitsOf(lat) / UNITS_PER_DEGREE,
];

/**
 * Vertices to move and to insert, kept by place and not by road. Every line that passes a place then gets the same
 * edit, even one that the profile cannot use, and so the network stays connected.
 */
export class LineEdits {
  private readonly moves = new Map<string, Position>();
  private readonly insertions = new Map<string, Position[]>();

  move(from: Position, to: Position): void {
    this.moves.set(keyOf(from), snapped(to));
  }

  /** Puts a vertex into the segment that now runs between two others. */
  insert(start: Position, end: Position, vertex: Position): void {
    const key = `${keyOf(start)} ${keyOf(end)}`;
    const first = this.moves.get(keyOf(start)) ?? start;
    const vertices = [...(this.insertions.get(key) ?? []), snapped(vertex)];
    this.insertions.set(
      key,
      vertices.sort((a, b) => distanceMetres(...first, ...a) - distanceMetres(...first, ...b)),
    );
  }

  applyTo(lonLats: ArrayLike<number>): Float64Array {
    const positions = positionsOf(lonLats);
    const keys = positions.map(keyOf);
    const edited = positions.flatMap((position, at) => [
      ...(this.insertions.get(`${keys[at - 1]} ${keys[at]}`) ?? []),
      this.moves.get(keys[at]) ?? position,
    ]);
    return Float64Array.from(edited.flat());
  }
}
