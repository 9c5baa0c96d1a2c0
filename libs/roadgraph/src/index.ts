export { buildGraph, GraphBuilder } from './build-graph.js';
export { Blocks, type GraphBlock } from './blocks.js';
export { chooseTags, type TagChoice } from './choose-tags.js';
export { buildFormat1Graph } from './format-1/build.js';
export {
  EdgeFlag,
  edgesAfter,
  type GraphArrays,
  IRREGULAR_FLAGS,
  isBackward,
  linkOf,
  reverseOf,
  type SectionName,
  SECTIONS,
  UNITS_PER_DEGREE,
} from './graph-arrays.js';
export { firstAtLeast } from '@roadweave/core';
export { LinkIndex } from './link-index.js';
export { type EdgeOrigins, findNamedLinks, type NamedLink, nameLink } from './named-links.js';
export { connectedPieces, crossings, type MissedJoin, nearMisses } from './network-faults.js';
export { verifyPreparedFile } from './prepared-file.js';
export { type Profile, PROFILE_NAMES, type ProfileName, PROFILES } from './profiles.js';
export { isRailway } from './road-class.js';
export { RoadGraph } from './road-graph.js';
export { Probe } from './probe.js';
export { lineOf, type Piece, SAME_PLACE_METRES, wholeEdge } from './pieces.js';
export { linesToGeoJson, roadsToGeoJson } from './geojson.js';
export { type RoadRecord, WholeRoads } from './whole-roads.js';
export { graphBounds } from './graph-bounds.js';
export { MOST_SNAP_METRES } from './snap-ends.js';
export { limitsTest, type SnapLimits, Snapper } from './snapper.js';
export {
  explainPieces,
  inspectNetwork,
  type MissedJoins,
  type NetworkInspection,
} from './inspect-network.js';
export { Strokes } from './strokes.js';
