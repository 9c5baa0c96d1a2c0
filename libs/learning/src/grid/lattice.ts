/** A fix on the grid's plane. */
export interface PlaneFix {
  eastMetres: number;
  northMetres: number;
  /** The standard deviation of its error, per axis. */
  noiseMetres: number;
}

/** A place on a road at which a fix may have been taken. */
export interface Spot {
  /** The nearest road point. */
  point: number;
  /** From the fix to the place. */
  offsetEastMetres: number;
  offsetNorthMetres: number;
  /** The direction of travel in degrees clockwise from north, where that is known. */
  bearingDegrees?: number;
  /** The ways on to the spots of the next fix. */
  moves: Move<this>[];
}

export interface Move<To> {
  to: To;
  metres: number;
  /** The edges entered, if the move is a drive and not a step between two points. */
  edges?: readonly number[];
  squaredRightAngles?: number;
  uTurns?: number;
}

/** What the topology allows for a run of fixes. */
export interface Lattice<Place extends Spot> {
  fixes: readonly PlaneFix[];
  /** The spots of each fix. All can be reached from the first layer, though not all lead on. */
  layers: readonly (readonly Place[])[];
  /** Whether there is one fix for each road point, as in the paper. */
  isPath: boolean;
}
