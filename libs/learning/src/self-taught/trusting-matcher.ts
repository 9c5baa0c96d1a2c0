import { Decoder, type FactorScaling, type Habits, Matcher } from '@roadweave/matcher';
import type { RoadGraph } from '@roadweave/roadgraph';

/** At full trust and two minutes between fixes: the factors on habits, and the logarithms of those on the usual costs. */
const HABITS = { rareRoad: 2.1, rareTurn: 0.8 };
const LOGARITHMS = { detour: -1.2, junctions: -0.8, noise: -1.3, uTurn: 1.2 };

/** The confidence was fitted without habits, and doubts a winding route. Full trust lowers the log odds of error by this. */
const SURER = { nats: 0.45, fullSeconds: 120 };

/** The sparser a step, the more a fleet's habits stand in for the shortest, straightest way. Dense steps ignore them. */
const scalingFor =
  (trust: number): FactorScaling =>
  (sparseness) => {
    const strength = trust * sparseness ** 2;
    // A fleet that goes everywhere has its usual turns too, but still takes the straight way, on any road.
    const factor = (name: keyof typeof LOGARITHMS): number => Math.exp(trust * strength * LOGARITHMS[name]);
    const junction = factor('junctions');
    return {
      // This one is a share of the detour's cost, and must not shrink with that.
      rareRoad: (trust * strength * HABITS.rareRoad) / factor('detour'),
      rareTurn: strength * HABITS.rareTurn,
      detour: factor('detour'),
      noise: factor('noise'),
      uTurn: factor('uTurn'),
      junction,
      turn: junction,
      crossing: junction,
      turnOff: junction,
      classChange: junction,
    };
  };

/** `hmm`, with a fleet's habits. @param trust - From 0, which ignores them, to 1. */
export function trustingMatcher(graph: RoadGraph, habits: Habits, trust: number): Matcher {
  if (trust === 0) return new Matcher(graph);
  const matcher = new Matcher(graph, new Decoder(graph, { habits, scaling: scalingFor(trust) }));
  const { calibration } = matcher.confidence;
  matcher.confidence.calibration = (evidence, step) => {
    const share = calibration(evidence, step);
    const seconds = step.observation.seconds - (step.previous?.observation.seconds ?? NaN) || 0;
    const factor = Math.exp(-trust * SURER.nats * Math.min(1, seconds / SURER.fullSeconds));
    return (factor * share) / (1 - share + factor * share);
  };
  return matcher;
}
