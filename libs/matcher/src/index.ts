export { inDrivingOrder } from './fixes/driving-order.js';
export { Matcher, type MatchOptions } from './matcher.js';
export { meanRouteAccuracy, measureOverlap, routeAccuracy, type RouteOverlap } from './route-accuracy.js';
export { failedMatch } from './unmatched.js';
export { FITTED_WEIGHTS } from './fitted-weights.js';
export type { Weights } from './weights.js';
