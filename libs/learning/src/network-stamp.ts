import type { RoadGraph } from '@roadweave/roadgraph';

/** Names the one road network that a model can be used with. */
export interface NetworkStamp {
  name: string;
  profile: string;
  hash: string;
}

export const stampOf = ({ profile, hash }: RoadGraph, name: string): NetworkStamp => ({
  name,
  profile,
  hash,
});
