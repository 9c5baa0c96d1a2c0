import type { NetworkSink, Tags } from '@roadweave/core';
import type { InputFile } from '../files/input.js';
import { type LineFeature, readLineFeatures } from '../text/geojson-lines.js';

/** Reads each line of a GeoJSON file as a road. The lines of one MultiLineString share an id. */
export function readGeoJsonNetwork(file: InputFile, sink: NetworkSink): Promise<void> {
  return readLineFeatures(file, (feature) => {
    const [id, tags] = [idOf(feature), toTags(feature.properties)];
    for (const lonLats of feature.lines) sink.addRoad({ id, tags, lonLats });
  });
}

export function idOf({ index, id, properties }: LineFeature): string {
  return tagValue(properties.id) || tagValue(id) || String(index);
}

function toTags(properties: Record<string, unknown>): Tags {
  const tags: Record<string, string> = {};
  for (const key in properties) {
    const value = tagValue(properties[key]);
    // Layers that were once Shapefiles have their keys in capitals.
    if (value) tags[key.toLowerCase()] = value;
  }
  return tags;
}

/** Spells a value as OSM would; empty if there is no such spelling. */
function tagValue(value: unknown): string {
  return Array.isArray(value) ? value.map(scalarText).filter(Boolean).join(';') : scalarText(value);
}

function scalarText(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}
