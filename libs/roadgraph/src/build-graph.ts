import { InputError, type NetworkSink, type Road, type TurnRestriction } from '@roadweave/core';
import { CollectedRoads } from './collected-roads.js';
import { cutLinks } from './cut-links.js';
import { findForbiddenPaths } from './forbidden-paths.js';
import { layOutLinks } from './lay-out-links.js';
import { mendSlipRoads } from './mend-slip-roads.js';
import { packNetwork } from './prepared-file.js';
import { type ProfileName, PROFILES } from './profiles.js';
import { RoadGraph } from './road-graph.js';
import { findSharedVertices, type SharedVertices } from './shared-vertices.js';
import { snapEnds } from './snap-ends.js';
import { compileSpecialTurns } from './special-turns.js';
import { buildTiles } from './tiles.js';

/** Builds a graph from roads as a reader delivers them: fill `sink`, then call `build` once. */
export class GraphBuilder {
  private readonly collected: CollectedRoads;

  /** @param snapMetres - How far the loose end of a road may be moved to join it to another. */
  constructor(
    private readonly profile: ProfileName,
    private readonly snapMetres = 0,
  ) {
    this.collected = new CollectedRoads(PROFILES[profile]);
  }

  get sink(): NetworkSink {
    return this.collected;
  }

  /** @param file - Named in the error if there is no usable road. */
  build(file?: string): RoadGraph {
    const { collected, profile } = this;
    if (collected.roadCount === 0) {
      throw new InputError(`the network has no road that the ${profile} profile can use`, { file });
    }
    const findJunctions = (): SharedVertices =>
      findSharedVertices(collected.coordinates.view(), collected.osmIds.view());
    if (this.snapMetres > 0) snapEnds(collected, findJunctions().shared, this.snapMetres);
    const asDrawn = findJunctions();
    const { places, shared } = mendSlipRoads(collected, asDrawn.shared) ? findJunctions() : asDrawn;
    const topology = layOutLinks(collected, cutLinks(collected, shared), places);
    const arrays = {
      ...topology,
      ...compileSpecialTurns(findForbiddenPaths(collected, topology), topology),
      ...buildTiles(topology),
      ...collected.texts.sections(),
    };
    return new RoadGraph(packNetwork(arrays, profile));
  }
}

/** Builds a graph from roads that are already in memory. */
export function buildGraph(
  roads: Iterable<Road>,
  {
    profile = 'car',
    restrictions = [],
    snapMetres,
  }: { profile?: ProfileName; restrictions?: TurnRestriction[]; snapMetres?: number } = {},
): RoadGraph {
  const builder = new GraphBuilder(profile, snapMetres);
  for (const road of roads) builder.sink.addRoad(road);
  for (const restriction of restrictions) builder.sink.addRestriction(restriction);
  return builder.build();
}
