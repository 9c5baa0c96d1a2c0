import { PROFILES, type RoadGraph } from '@roadweave/roadgraph';

/** The shipped model knows how drivers choose among streets, which misleads it among parallel tracks. */
export const suitsShippedModel = (graph: RoadGraph): boolean => !PROFILES[graph.profile].onRails;
