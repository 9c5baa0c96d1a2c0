export { inDrivingOrder } from './fixes/driving-order.js';
export { type SeenDrive, seenDrivesOf } from './fixes/seen-drives.js';
export type { FixRule } from './fixes/drive.js';
export type { Observation } from './fixes/observation.js';
export { canBridge } from './lattice/step-costs.js';
export { Decoder } from './lattice/decoder.js';
export { contestsOf } from './posterior/contest.js';
export { joinPaths, type Route } from './route/route.js';
export { Candidate } from './lattice/candidate.js';
export { PathCursor } from './lattice/path-cursor.js';
export { LiveMatcher, type LiveState } from './live/live-matcher.js';
export type { LivePosition } from './live/position-guess.js';
export type { SettledPiece } from './live/settled-route.js';
export type { MatchOptions } from './match-builder.js';
export { Matcher } from './matcher.js';
export {
  meanRouteAccuracy,
  measureOverlap,
  MOST_TOLERANCE_METRES,
  roadLinesOf,
  routeAccuracy,
  type RouteOverlap,
} from './route-accuracy.js';
export { addFindings, explainFindings, type Findings, noFindings, noteFindings } from './findings.js';
export { wouldGainByLearning } from './repeated-places.js';
export type { RouteDecoder } from './trip-decoder.js';
export { type FactorScaling, type Slopes, TRAIT_COUNT } from './lattice/sparse-factors.js';
export { Factor, FACTOR_NAMES } from './lattice/factors.js';
export type { Habits } from './lattice/edge-costs.js';
export { STEP_FEATURE_COUNT } from './learned/step-features.js';
export { EVIDENCE_NAMES, logisticCalibration } from './confidence/calibration.js';
export { LatticeGradients } from './learned/lattice-gradients.js';
export { OUTPUT_COUNT } from './learned/weighing-decoder.js';
export { PATH_FEATURE_COUNT } from './learned/path-features.js';
export { setOutputs, type TripFeatures, TwoPassMatcher } from './learned/two-pass-matcher.js';
export { type LabelledStep, labellingSteps } from './confidence/labelled-steps.js';
export { checkMatchOptions } from './check-options.js';
export {
  addFailures,
  countFailure,
  type Failures,
  isolating,
  MatcherError,
  matchIsolated,
  noFailures,
  type TraceFailure,
  unlessFailed,
} from './failures.js';
export { checkEverySeconds, DEFAULT_EVERY_SECONDS, positionAt, trackOf } from './route/positions.js';
