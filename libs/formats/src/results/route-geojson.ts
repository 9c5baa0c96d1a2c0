import type { PartFlag, RoutePart, TraceMatch } from '@roadweave/core';
import type { Feature, LineString } from 'geojson';
import type { Output } from '../files/output.js';
import { TextBuffer } from './text-buffer.js';
import { COORDINATE_DECIMALS, isoTime, rounded } from './values.js';

/** The properties of a feature in the result of matching. */
export interface RouteProperties {
  trace: string;
  part: number;
  trip: number;
  kind: RoutePart['kind'];
  roads: string[];
  lengthMetres: number;
  /** ISO text. */
  start: string | null;
  end: string | null;
  confidence: number;
  flags: PartFlag[];
  /** Only where the part is unmatched. */
  reason?: string;
}

/** One part of a route. An unmatched part has no geometry. */
export type RouteFeature = Feature<LineString | null, RouteProperties>;

const FEATURE_SEPARATOR = ',\n';
const [OPEN, COMMA, CLOSE] = [...'[,]'].map((character) => character.charCodeAt(0));

function propertiesOf(trace: string, part: RoutePart): RouteProperties {
  const properties: RouteProperties = {
    trace,
    part: part.part,
    trip: part.trip,
    kind: part.kind,
    roads: part.roads,
    lengthMetres: rounded(part.lengthMetres, 1),
    start: isoTime(part.startTime),
    end: isoTime(part.endTime),
    confidence: rounded(part.confidence, 3),
    flags: part.flags,
  };
  if (part.kind === 'unmatched') properties.reason = part.reason;
  return properties;
}

/** A GeoJSON feature for each part of a matched trace. */
export function routeFeatures(match: TraceMatch): RouteFeature[] {
  return match.parts.map((part) => ({
    type: 'Feature',
    properties: propertiesOf(match.trace, part),
    geometry:
      part.kind === 'unmatched' ? null : { type: 'LineString', coordinates: positionsOf(part.lonLats) },
  }));
}

export function positionsOf(lonLats: Float64Array): number[][] {
  return Array.from({ length: lonLats.length / 2 }, (_, vertex) => [
    rounded(lonLats[2 * vertex], COORDINATE_DECIMALS),
    rounded(lonLats[2 * vertex + 1], COORDINATE_DECIMALS),
  ]);
}

/** Writes the features of {@link routeFeatures} as text, without building them. */
export class RouteGeoJsonEncoder {
  private readonly buffer = new TextBuffer();

  add(match: TraceMatch): void {
    const { buffer } = this;
    for (const part of match.parts) {
      const separator = buffer.length > 0 ? FEATURE_SEPARATOR : '';
      const properties = JSON.stringify(propertiesOf(match.trace, part));
      buffer.text(`${separator}{"type":"Feature","properties":${properties},"geometry":`);
      if (part.kind === 'unmatched') {
        buffer.text('null}');
      } else {
        buffer.text('{"type":"LineString","coordinates":[');
        this.addPositions(part.lonLats);
        buffer.text(']}}');
      }
    }
  }

  /** The features added since the last call, separated by commas, in a buffer that can be transferred. */
  take(): Uint8Array {
    return this.buffer.take();
  }

  private addPositions(lonLats: Float64Array): void {
    const { buffer } = this;
    for (let at = 0; at < lonLats.length; at += 2) {
      if (at > 0) buffer.character(COMMA);
      buffer.character(OPEN);
      buffer.decimal(lonLats[at], COORDINATE_DECIMALS);
      buffer.character(COMMA);
      buffer.decimal(lonLats[at + 1], COORDINATE_DECIMALS);
      buffer.character(CLOSE);
    }
  }
}

const COLLECTION_HEADER = '{"type":"FeatureCollection","features":[\n';

/** Wraps chunks of encoded features in a FeatureCollection. */
export class FeatureCollectionWriter {
  private hasFeatures = false;

  constructor(private readonly output: Output) {}

  async write(features: Uint8Array): Promise<void> {
    if (features.length === 0) return;
    const lead = this.hasFeatures ? FEATURE_SEPARATOR : COLLECTION_HEADER;
    this.hasFeatures = true;
    await Promise.all([this.output.write(lead), this.output.write(features)]);
  }

  /** Closes the collection. Committing the output is left to its owner. */
  finish(): Promise<void> {
    return this.output.write(this.hasFeatures ? '\n]}\n' : `${COLLECTION_HEADER}]}\n`);
  }
}
