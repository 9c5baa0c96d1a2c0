/** What a caller knows or demands of one fix, beyond what its trace says. */
export interface FixRule {
  /** Its error as a standard deviation per axis, in place of the estimate. */
  noiseMetres?: number;
  /** Keeps it as an observation, even where thinning would not. */
  pinned?: boolean;
  /** Whether it may be put at a place on an edge, which lies so far east and north of it. */
  admits?(edge: number, alongMetres: number, eastMetres: number, northMetres: number): boolean;
}

/** By fix, in recorded order. */
export type FixRules = readonly (FixRule | undefined)[];
