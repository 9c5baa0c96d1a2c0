import type { RoadGraph } from '@roadweave/roadgraph';
import type { Candidate } from '../lattice/candidate.js';
import { PathSummary } from '../lattice/path-summary.js';
import { metresApart, secondsOfStep } from '../lattice/step-costs.js';
import { lengthOf, type Route } from '../route/route.js';
import { type Calibration, EVIDENCE_NAMES } from './calibration.js';

/** The lattice does not record rivals that are less likely than about this. */
const LEAST_CHANCE = 0.002;
const HEAVY_NOISE_METRES = 25;
/** Under heavy noise a route also misses roads, which none of its steps shows. That raises the odds of error by this power of the noise. */
const MISSING = { fromNoiseMetres: 60, power: 0.35 };
const FIRST_OF_PART = EVIDENCE_NAMES.indexOf('partRivalChance');

/** The root of a value in some unit, up to a limit beyond which simulated drives say nothing. */
const damped = (value: number, unit: number, mostUnits = 9): number =>
  value > 0 ? Math.sqrt(Math.min(mostUnits, value / unit)) : 0;

/** The expected share of a route's length that is right. */
export interface RouteConfidence {
  whole: number;
  /** For each candidate, of the step that leads to it; the first has that of the second. Their mean by length is `whole`. */
  steps: number[];
}

/** Estimates the share of a route's length that is right. */
export class RoadConfidence {
  private readonly path: PathSummary;
  private readonly evidence = new Float64Array(EVIDENCE_NAMES.length);

  constructor(
    private readonly graph: RoadGraph,
    public calibration: Calibration,
  ) {
    this.path = new PathSummary(graph);
  }

  of(route: Route, candidates: readonly Candidate[]): RouteConfidence {
    const { observedMetres } = route;
    const stepMetres = (at: number): number => observedMetres[at] - observedMetres[at - 1];
    // The centimetre gives a vehicle that never moved a confidence too.
    const chances = candidates.map(({ doubtMetres }, at) =>
      at > 0 ? Math.min(1, doubtMetres / (stepMetres(at) + 0.01)) || 0 : 0,
    );
    this.describePart(route, candidates, chances);
    const steps = [NaN];
    let [wrongMetres, allMetres] = [0, 0];
    for (let at = 1; at < candidates.length; at++) {
      this.describeStep(candidates, at, chances[at]);
      const metres = stepMetres(at) + 0.01;
      // Between two equal ways nothing else can tell, however plain they look.
      const wrongShare = Math.max(chances[at], this.calibration(this.evidence, candidates[at]));
      steps.push(1 - wrongShare);
      wrongMetres += wrongShare * metres;
      allMetres += metres;
    }
    const { noiseMetres } = candidates[candidates.length >> 1].observation;
    const missed = Math.max(1, noiseMetres / MISSING.fromNoiseMetres) ** MISSING.power;
    const seenShare = allMetres / (allMetres + (missed - 1) * wrongMetres);
    for (let at = 1; at < steps.length; at++) steps[at] *= seenShare;
    steps[0] = steps[1] ?? NaN;
    return { whole: seenShare * (1 - wrongMetres / allMetres), steps };
  }

  private describePart(route: Route, candidates: readonly Candidate[], chances: readonly number[]): void {
    const { evidence, graph } = this;
    const { pieces } = route;
    let [chance, distanceMetres, turns] = [0, 0, 0];
    for (let at = 0; at < candidates.length; at++) {
      chance += chances[at];
      distanceMetres += candidates[at].distanceMetres;
    }
    for (let at = 1; at < pieces.length; at++) {
      turns += graph.rightAnglesBetween(pieces[at - 1].edge, pieces[at].edge) ** 2;
    }
    evidence[FIRST_OF_PART] = damped(chance / candidates.length, 0.1);
    evidence[FIRST_OF_PART + 1] = damped(turns / lengthOf(route), 0.001);
    evidence[FIRST_OF_PART + 2] = damped(distanceMetres / candidates.length, 10);
  }

  private describeStep(candidates: readonly Candidate[], at: number, chance: number): void {
    const { evidence } = this;
    const [from, to] = [candidates[at - 1], candidates[at]];
    const path = this.path.of(to);
    const straightMetres = metresApart(from.observation, to.observation);
    const seconds = secondsOfStep(from.observation, to.observation);
    let write = 0;
    evidence[write++] = 1;
    evidence[write++] = Math.log(chance + LEAST_CHANCE);
    evidence[write++] = Math.sqrt(chance);
    evidence[write++] = damped(path.metres, 1000);
    evidence[write++] = damped(seconds, 60);
    evidence[write++] = damped(path.metres / seconds, 10);
    evidence[write++] = damped(path.metres - straightMetres, straightMetres + 50);
    evidence[write++] = damped(path.junctions, 5);
    evidence[write++] = damped(path.squareRightAngles, 1);
    evidence[write++] = Number(path.uTurns > 0);
    evidence[write++] = damped(Math.max(from.distanceMetres, to.distanceMetres), 10, 25);
    evidence[write++] = damped(to.observation.noiseMetres, 10);
    evidence[write++] = damped(path.irregularMetres, path.metres);
    evidence[write++] = damped(path.minorMetres, path.metres);
    evidence[write++] = Number(at === 1 || at === candidates.length - 1);
    evidence[write++] = Number(to.previous !== from);
    // Noise that spans several junctions leaves many routes open, and the search sees only a few of them.
    const heavyNoise = Math.log(Math.max(1, to.observation.noiseMetres / HEAVY_NOISE_METRES));
    evidence[write++] = heavyNoise;
    evidence[write] = heavyNoise && heavyNoise * damped(path.junctions / path.metres, 0.01);
  }
}
