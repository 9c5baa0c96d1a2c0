/** Which roads and turns one fleet prefers. Both are 0 for its usual choice, and never negative. */
export interface Habits {
  /** How seldom an edge is driven, from 0 to 1. */
  roadRarity(edge: number): number;
  /** How surprising a turn is, in nats. */
  turnSurprise(edge: number, nextEdge: number): number;
}
