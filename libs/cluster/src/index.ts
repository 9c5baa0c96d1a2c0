export { type ClusterOptions, type ClusterSummary, matchOnCluster } from './match-on-cluster.js';
export { type RunningWorker, startWorker, type WorkerOptions } from './start-worker.js';
export type { ChunkCounts } from './submission.js';
