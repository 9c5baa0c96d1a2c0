export { explainFileError } from './files/file-error.js';
export { extensionOf } from './files/file-name.js';
export { LimitError } from './files/limit-error.js';
export { openOutput, type Output, writeWhole } from './files/output.js';
export { readShared } from './files/read-shared.js';
export { readNetwork } from './network/read-network.js';
export { readRoutes } from './results/read-routes.js';
export {
  FeatureCollectionWriter,
  type RouteFeature,
  routeFeatures,
  RouteGeoJsonEncoder,
  type RouteProperties,
} from './results/route-geojson.js';
export {
  POINTS_TABLE,
  ROADS_TABLE,
  STOPS_TABLE,
  type Table,
  TOTALS_TABLE,
  TRACES_TABLE,
} from './results/tables.js';
export { COORDINATE_DECIMALS, isoTime, rounded } from './results/values.js';
export { readTraces, type ReadTracesOptions, type TraceStore } from './traces/read-traces.js';
export type { ReadingListener } from './traces/trace-file.js';
export { formatContestSegments, isContestFile, readContestSegments } from './contest-segments.js';
export {
  type AverageFeature,
  averageFeature,
  type AverageProperties,
  readLines,
} from './results/average-geojson.js';
export { redrawNetwork } from './network/redraw-network.js';
export { changeFeature } from './results/change-geojson.js';
