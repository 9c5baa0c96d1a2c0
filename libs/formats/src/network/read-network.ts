import { InputError, type NetworkSink } from '@roadweave/core';
import { type FileKind, wrongKind } from '../files/file-kind.js';
import { InputFile } from '../files/input.js';

interface NetworkFormat {
  /** Loads the reader, so that a run pays only for the parser that it uses. */
  load(): Promise<(input: InputFile, sink: NetworkSink) => Promise<void>>;
  /** What counts as a road. */
  roads: string;
}

const OSM_ROADS = 'ways with a highway tag, together with their nodes';
const OSM_PBF: NetworkFormat = {
  load: async () => (await import('./osm-pbf.js')).readOsmPbf,
  roads: OSM_ROADS,
};
const OSM_XML: NetworkFormat = {
  load: async () => (await import('./osm-xml.js')).readOsmXml,
  roads: OSM_ROADS,
};
const GEOJSON: NetworkFormat = {
  load: async () => (await import('./geojson-network.js')).readGeoJsonNetwork,
  roads: 'LineString or MultiLineString features',
};

const FORMATS: Partial<Record<FileKind, NetworkFormat>> = { pbf: OSM_PBF, osm: OSM_XML, json: GEOJSON };

/**
 * Reads the roads and turn restrictions of an OSM PBF, OSM XML or GeoJSON file, gzipped or not.
 *
 * @throws InputError if the file cannot be read or holds no road.
 */
export function readNetwork(path: string, sink: NetworkSink): Promise<void> {
  return InputFile.use(path, {}, (input) => readRoads(input, sink));
}

async function readRoads(input: InputFile, sink: NetworkSink): Promise<void> {
  const format = FORMATS[input.kind];
  if (!format) throw wrongKind('a road network (OSM PBF or XML, or GeoJSON)', input);
  const read = await format.load();
  let hasRoads = false;
  await read(input, {
    addRoad(road) {
      hasRoads = true;
      sink.addRoad(road);
    },
    addRestriction: (restriction) => sink.addRestriction(restriction),
  });
  if (!hasRoads) throw new InputError(`no roads found: expected ${format.roads}`, { file: input.path });
}
