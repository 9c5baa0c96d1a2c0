import type { Observation } from '../fixes/observations.js';
import { metresApart } from './step-costs.js';

/** No route is sought between fixes further apart than this. The longest road tunnel has 24.5 km. */
const LONGEST_STEP_METRES = 30_000;
/** After a silence this long, over this distance and at less than this pace, the vehicle could have been anywhere. */
const UNEXPLAINED_SILENCE = { seconds: 900, metres: 2000, metresPerSecond: 3 };

/** Whether a route between two observations could be more than a guess. */
export function canBridge(from: Observation, to: Observation): boolean {
  const metres = metresApart(from, to);
  const seconds = to.seconds - from.seconds;
  const unexplained =
    seconds > UNEXPLAINED_SILENCE.seconds &&
    metres > UNEXPLAINED_SILENCE.metres &&
    metres < seconds * UNEXPLAINED_SILENCE.metresPerSecond;
  return metres <= LONGEST_STEP_METRES && !unexplained;
}
