import { GrowableArray } from '@roadweave/core';
import type { RoadGraph } from './road-graph.js';

/** The part of an edge that was driven. */
export interface Piece {
  edge: number;
  fromMetres: number;
  toMetres: number;
}

export function wholeEdge(graph: RoadGraph, edge: number): Piece {
  return { edge, fromMetres: 0, toMetres: graph.edgeMetres(edge) };
}

const line = new GrowableArray(Float64Array);
const place = new Float64Array(2);
/** Points nearer than this are the same at the precision of the graph. */
export const SAME_PLACE_METRES = 0.01;

/** The line of a drive: its two ends, the places where it turns round, and the network's vertices between them. */
export function lineOf(graph: RoadGraph, pieces: readonly Piece[]): Float64Array {
  const addPlace = (edge: number, metres: number): void => {
    graph.locate(edge, metres, place);
    line.push(place[0]);
    line.push(place[1]);
  };
  line.length = 0;
  addPlace(pieces[0].edge, pieces[0].fromMetres);
  for (const { edge, fromMetres, toMetres } of pieces) {
    if (toMetres === graph.edgeMetres(edge)) {
      graph.appendVertices(edge, fromMetres + SAME_PLACE_METRES, toMetres, line);
    } else if (toMetres > fromMetres) {
      graph.appendVertices(edge, fromMetres + SAME_PLACE_METRES, toMetres - SAME_PLACE_METRES, line);
      addPlace(edge, toMetres);
    }
  }
  if (line.length === 2) addPlace(pieces[0].edge, pieces[0].fromMetres);
  return line.values.slice(0, line.length);
}
