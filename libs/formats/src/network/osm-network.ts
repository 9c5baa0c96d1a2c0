import {
  GrowableArray,
  InputError,
  type NetworkSink,
  type Tags,
  type TurnRestriction,
} from '@roadweave/core';
import { explainPosition, isInDegrees } from '../text/degrees.js';
import { NodeTable } from './node-table.js';

/** A member of an OSM relation. */
export interface OsmMember {
  type: string;
  ref: number;
  role: string;
}

/** Collects OSM elements in any order, and joins them into roads and turn restrictions. */
export class OsmNetwork {
  private readonly nodes = new NodeTable();
  private readonly ways: { id: number; tags: Tags; endOfNodes: number }[] = [];
  private readonly wayNodeIds = new GrowableArray(Float64Array);
  private readonly restrictions: TurnRestriction[] = [];

  constructor(private readonly file: string) {}

  addNode(id: number, lon: number, lat: number): void {
    if (!isInDegrees(lon, lat)) {
      throw new InputError(explainPosition(lon, lat), { file: this.file, place: `node ${id}` });
    }
    this.nodes.add(id, lon, lat);
  }

  addWay(id: number, tags: Tags, nodeIds: readonly number[]): void {
    if (tags.highway === undefined && tags.route !== 'ferry') return;
    for (const nodeId of nodeIds) this.wayNodeIds.push(nodeId);
    this.ways.push({ id, tags, endOfNodes: this.wayNodeIds.length });
  }

  addRelation(tags: Tags, members: readonly OsmMember[]): void {
    if (tags.type !== 'restriction' && !tags.type?.startsWith('restriction:')) return;
    const refs = (type: string, role: string): number[] =>
      members.filter((member) => member.type === type && member.role === role).map(({ ref }) => ref);
    const roads = (role: string): string[] => refs('way', role).map(String);
    this.restrictions.push({
      tags,
      fromRoads: roads('from'),
      viaNode: refs('node', 'via').at(0),
      viaRoads: roads('via'),
      toRoads: roads('to'),
    });
  }

  /** Passes on all roads, then all restrictions. */
  sendTo(sink: NetworkSink): void {
    this.nodes.seal();
    let start = 0;
    for (const { id, tags, endOfNodes } of this.ways) {
      this.sendUnbrokenRuns(String(id), tags, this.wayNodeIds.values.subarray(start, endOfNodes), sink);
      start = endOfNodes;
    }
    for (const restriction of this.restrictions) sink.addRestriction(restriction);
  }

  /** An extract lacks the nodes beyond its border, and a line across such a gap would invent a road. */
  private sendUnbrokenRuns(id: string, tags: Tags, nodeIds: Float64Array, sink: NetworkSink): void {
    let lonLats: number[] = [];
    for (let at = 0; at <= nodeIds.length; at++) {
      const node = at < nodeIds.length ? this.nodes.find(nodeIds[at]) : -1;
      if (node >= 0) {
        lonLats.push(this.nodes.lon(node), this.nodes.lat(node));
        continue;
      }
      const vertexCount = lonLats.length / 2;
      if (vertexCount >= 2) {
        sink.addRoad({ id, tags, lonLats, nodeIds: nodeIds.subarray(at - vertexCount, at) });
      }
      lonLats = [];
    }
  }
}
