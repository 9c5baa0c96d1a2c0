/** How one driver chooses a route and gets along it. */
export interface Driver {
  /** A drive calls at one to this many places, each between these times from the last. */
  mostErrands: number;
  leastErrandSeconds: number;
  mostErrandSeconds: number;
  /** Whether an errand that is too long for the network ends anywhere on it, rather than as far away as can be. */
  roams: boolean;

  /** What a right-angle turn and turning round feel like. */
  turnSeconds: number;
  uTurnSeconds: number;
  /** What changing to another kind of road feels like, as by a slip road. */
  changeSeconds: number;
  /** 1 trusts the map's speeds; 0 expects the same pace on any road, as lights and traffic often make it. */
  faithInSpeeds: number;
  /** The share by which the least of roads feels longer than it takes. */
  minorRoadDislike: number;
  /** Drivers know things that the map does not: each judges a road's time with this much error, as a logarithm. */
  tasteSpread: number;

  /** The chance of a wait at a crossroads. */
  waitChance: number;
  /** The share of the way that is jammed. */
  jamShare: number;
  /** The chance of parking for some minutes at the end of any road. With 0 the driver does not park at all. */
  parkingChance: number;
}

export const ORDINARY_DRIVER: Readonly<Driver> = {
  mostErrands: 3,
  leastErrandSeconds: 80,
  mostErrandSeconds: 320,
  roams: false,
  turnSeconds: 8,
  uTurnSeconds: 40,
  changeSeconds: 0,
  faithInSpeeds: 1,
  minorRoadDislike: 0.5,
  tasteSpread: 0.35,
  waitChance: 0.12,
  jamShare: 0,
  parkingChance: 0,
};
