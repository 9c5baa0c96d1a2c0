import { InputError, type Trace } from '@roadweave/core';
import { distanceMetres } from '@roadweave/geom';
import { LinkIndex, type RoadGraph } from '@roadweave/roadgraph';
import { FITTED_WEIGHTS } from '../fitted-weights.js';
import type { Observation } from '../fixes/observations.js';
import type { Candidate } from '../lattice/candidate.js';
import { Decoder } from '../lattice/decoder.js';
import { metresApart } from '../lattice/step-costs.js';
import { NearestRoad } from '../nearest-road.js';
import { Observer, type Sighting } from './observer.js';
import { OpenHistory } from './open-history.js';
import { OutageBridge } from './outage-bridge.js';
import { type SettledPiece, SettledRoute } from './settled-route.js';

/** The best guess at where a vehicle is. Later fixes may prove it wrong. */
export interface LivePosition {
  lon: number;
  lat: number;
  /** The road's id and name, the direction of travel on it clockwise from north, and how far the latest fix is from here; `null` off the roads. */
  road: string | null;
  name: string | null;
  heading: number | null;
  distanceMetres: number | null;
}

/** What a session knows after its latest fix. */
export interface LiveState {
  /** What became of that fix. Unless it is `matched` or `offroad`, the position comes from an earlier one. */
  status: 'matched' | 'offroad' | 'outlier' | 'late' | 'invalid';
  /** `null` until a fix has been usable. */
  position: LivePosition | null;
  /** The route that has settled since the last time. */
  settled: SettledPiece[];
  /** How many fixes have come, and up to which of them the route has settled. */
  fixes: number;
  settledFixes: number;
}

/** A fix this long after an observation, and this far from it, is a second opinion. */
const CONFIRMING = { seconds: 5, metres: 5 };

/** Matches vehicles while they drive, with the weights of `hmm`. Its trackers share scratch memory, and so a thread. */
export class LiveMatcher {
  private readonly decoder: Decoder;
  private readonly nearest: NearestRoad;

  constructor(private readonly graph: RoadGraph) {
    const index = new LinkIndex(graph);
    this.decoder = new Decoder(graph, index, FITTED_WEIGHTS);
    this.nearest = new NearestRoad(graph, index);
  }

  track(): Tracker {
    return new Tracker(
      this.graph,
      new Observer(this.nearest),
      new OpenHistory(this.decoder),
      new OutageBridge(this.decoder),
    );
  }
}

/** Follows one vehicle, in memory that does not grow with its drive. */
export class Tracker {
  private readonly route: SettledRoute;
  private fixCount = 0;
  private status: LiveState['status'] = 'invalid';
  private position: LivePosition | null = null;
  private latestFirm?: Observation;
  private standsUpTo = 0;
  private hasEnded = false;

  constructor(
    private readonly graph: RoadGraph,
    private readonly observer: Observer,
    private readonly history: OpenHistory,
    private readonly bridge: OutageBridge,
  ) {
    this.route = new SettledRoute(graph);
  }

  /** Takes the next fixes. The route is the same however they are divided among calls. */
  push(fixes: Trace): LiveState {
    if (this.hasEnded) throw new InputError('this live session has ended; start another');
    const settled: SettledPiece[] = [];
    let latest: { sighting: Sighting; fix: number } | undefined;
    let fault: 'invalid' | 'late' | undefined;
    for (let fix = 0; fix < fixes.lons.length; fix++) {
      this.fixCount++;
      const isPlaced = Math.abs(fixes.lons[fix]) <= 180 && Math.abs(fixes.lats[fix]) <= 90;
      fault = !isPlaced ? 'invalid' : this.observer.add(fixes, fix, this.fixCount) ? undefined : 'late';
      if (fault) continue;
      latest = { sighting: this.observer.look(false), fix };
      settled.push(...this.absorb(latest.sighting));
    }
    if (latest) this.locate(latest.sighting, fixes.lons[latest.fix], fixes.lats[latest.fix]);
    if (fault) this.status = fault;
    return this.stateWith(settled);
  }

  /** Settles the rest of the route. */
  end(): LiveState {
    if (this.hasEnded) return this.stateWith([]);
    this.hasEnded = true;
    const sighting = this.observer.look(true);
    const settled = this.absorb(sighting);
    const rest = this.bridge.pass(this.history.finish(), sighting.slackSeconds);
    settled.push(...this.route.extend([...rest, ...this.bridge.release()]));
    return this.stateWith(settled);
  }

  private absorb({ firm, tentative, slackSeconds, hasStopped, standsUpTo }: Sighting): SettledPiece[] {
    const { history, bridge } = this;
    const candidates = firm.flatMap((observation) => {
      this.observer.witness(history.advance(observation, slackSeconds));
      this.latestFirm = observation;
      return history.settle([], slackSeconds);
    });
    // A slow vehicle is seldom observed. Rather than wait for that, its latest fix may confirm the last observation.
    const [from, to] = [this.latestFirm, tentative.at(-1)];
    if (
      from &&
      to &&
      from.point > this.route.fixCount &&
      to.seconds - from.seconds >= CONFIRMING.seconds &&
      metresApart(from, to) >= CONFIRMING.metres
    ) {
      candidates.push(...history.settle(tentative, slackSeconds));
    }
    if (hasStopped) candidates.push(...history.settleAll());
    this.standsUpTo = Math.max(this.standsUpTo, standsUpTo);
    return this.route.extend([
      ...bridge.pass(candidates, slackSeconds),
      ...(hasStopped ? bridge.release() : []),
    ]);
  }

  private locate({ tentative, slackSeconds, endsInSpike }: Sighting, lon: number, lat: number): void {
    const best = this.history.guess(tentative, slackSeconds);
    if (best) this.position = this.positionOf(best, lon, lat);
    this.status =
      endsInSpike || !best || best.ignoresObservation ? 'outlier' : best.isOnRoad ? 'matched' : 'offroad';
  }

  private positionOf(
    { isOnRoad, edge, alongMetres, observation }: Candidate,
    fixLon: number,
    fixLat: number,
  ): LivePosition {
    if (!isOnRoad) {
      return {
        lon: observation.lon,
        lat: observation.lat,
        road: null,
        name: null,
        heading: null,
        distanceMetres: null,
      };
    }
    const { graph } = this;
    const lonLat = new Float64Array(2);
    graph.locate(edge, alongMetres, lonLat);
    const [lon, lat] = lonLat;
    return {
      lon,
      lat,
      road: graph.roadId(graph.roadOf(edge)),
      name: graph.roadName(graph.roadOf(edge)),
      heading: graph.bearingAt(edge, alongMetres),
      distanceMetres: distanceMetres(fixLon, fixLat, lon, lat),
    };
  }

  private stateWith(settled: SettledPiece[]): LiveState {
    return {
      status: this.status,
      position: this.position,
      settled,
      fixes: this.fixCount,
      settledFixes: this.hasEnded ? this.fixCount : Math.max(this.route.fixCount, this.standsUpTo),
    };
  }
}
