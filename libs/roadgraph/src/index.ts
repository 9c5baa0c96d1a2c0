export { buildGraph, GraphBuilder } from './build-graph.js';
export {
  BEARINGS_PER_TURN,
  EdgeFlag,
  edgesAfter,
  type GraphArrays,
  isBackward,
  linkOf,
  reverseOf,
  UNITS_PER_DEGREE,
} from './graph-arrays.js';
export { firstAtLeast } from './grouping.js';
export { LinkIndex } from './link-index.js';
export { verifyPreparedFile } from './prepared-file.js';
export { type Profile, PROFILE_NAMES, type ProfileName, PROFILES } from './profiles.js';
export { RoadGraph } from './road-graph.js';
export { Probe } from './probe.js';
