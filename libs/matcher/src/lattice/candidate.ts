import { norm } from '@roadweave/geom';
import type { Observation } from '../fixes/observation.js';

/** The state of a vehicle that is on no road. */
export const OFF_ROAD = -1;

/**
 * One explanation of an observation, with the cheapest history that leads to it.
 * Candidates link backwards only, so the histories that the beam drops are freed as it goes.
 */
export class Candidate {
  /** Of the whole history, in nats. */
  cost = NaN;
  /** The graph's state for the edge that the vehicle is on, or -1 off the roads. */
  state = OFF_ROAD;
  edge = OFF_ROAD;
  alongMetres = NaN;
  /** From the anchor's position to the place on the road. */
  offsetEastMetres = NaN;
  offsetNorthMetres = NaN;
  /** The edges entered since the previous candidate, ending with this one's; `undefined` where a part begins. */
  path: readonly number[] | undefined = undefined;
  /** Whether the vehicle turned round where the previous candidate stood, before taking the path. */
  turnedRound = false;
  /** Until its path is written out, the search's label for that; else -1. */
  label = -1;
  /** Chains other ways to the same place that cost little more, each with its own `previous` and `path`. */
  nextRival: Candidate | undefined = undefined;
  /** In a history, the contest that it has won, if any. */
  contest: Contest | undefined = undefined;
  /** The metres of the path that are expected to be wrong, given its rivals. The minus makes it a float from the start, which is quicker. */
  doubtMetres = -0;
  /** Whether the vehicle has just halted where it could be on a motorway. */
  haltsByMotorway = false;
  /** Near the end of a history: on how many other edges later fixes may yet put its observation. */
  alternatives = 0;

  /** @param anchor - The observation that placed the vehicle: an earlier one if this one is ignored. */
  constructor(
    public previous: Candidate | undefined,
    readonly observation: Observation,
    readonly anchor: Observation = observation,
  ) {}

  static offRoad(previous: Candidate | undefined, observation: Observation, cost: number): Candidate {
    const candidate = new Candidate(previous, observation);
    candidate.cost = cost;
    return candidate;
  }

  get isOnRoad(): boolean {
    return this.edge !== OFF_ROAD;
  }

  /** Whether it is on a road, and came there along roads. */
  get followsRoads(): boolean {
    return this.isOnRoad && (this.path !== undefined || this.previous === undefined);
  }

  get ignoresObservation(): boolean {
    return this.anchor !== this.observation;
  }

  /** From the anchor to the road; `NaN` off the roads. */
  get distanceMetres(): number {
    return norm(this.offsetEastMetres, this.offsetNorthMetres);
  }

  /** Drops every link to earlier candidates. Live matching relies on it to keep its memory bounded. */
  forgetHistory(): void {
    this.previous = undefined;
  }

  /** The same place on the road, with the next observation ignored. */
  ignoring(observation: Observation, cost: number): Candidate {
    const next = this.placedAlike(new Candidate(this, observation, this.anchor), cost);
    next.path = NO_EDGES;
    return next;
  }

  /** The same place, reached by another history. Its path is yet to be given. */
  reachedFrom(previous: Candidate, cost: number): Candidate {
    return this.placedAlike(new Candidate(previous, this.observation), cost);
  }

  private placedAlike(other: Candidate, cost: number): Candidate {
    other.cost = cost;
    other.state = this.state;
    other.edge = this.edge;
    other.alongMetres = this.alongMetres;
    other.offsetEastMetres = this.offsetEastMetres;
    other.offsetNorthMetres = this.offsetNorthMetres;
    other.haltsByMotorway = this.haltsByMotorway;
    return other;
  }
}

export const NO_EDGES: readonly number[] = [];

/** One way to explain one observation, from a place of the observation before. */
export interface Arc {
  step: Candidate;
  /** The observation's place in the history. */
  at: number;
  /** The numbers of the two places that it joins. */
  from: number;
  to: number;
  /** What the search charged, and the same with what a model adds. */
  ownNats: number;
  nats: number;
  /** That the true history takes it. */
  chance: number;
}

/**
 * The part of the lattice between two places on which all probable histories agree. Its arcs are in the order of their
 * observations. Places are numbered backwards, from 0 at its end to `start`.
 */
export interface Contest {
  arcs: Arc[];
  start: number;
}
