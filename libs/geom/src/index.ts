export * from './globe.js';
export { LocalProjection } from './local-projection.js';
export { median, quantile } from './quantile.js';
export { distanceToSegment, nearestShare } from './segment.js';
