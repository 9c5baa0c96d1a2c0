import type { MatchJson } from '@roadweave/formats';
import { median } from '@roadweave/geom';
import { MeasuredLine } from '../../src/map/measured-line.js';
import { traceView } from '../../src/map/trace-view.js';
import type { BlockView, Box, FixView, FlaggedView, Position } from '../../src/map/views.js';
import type { Results } from '../results.js';

/** The reply of `POST /v1/match` with all these lists. */
export type MatchReply = MatchJson<'fixes' | 'traversals' | 'stops' | 'flagged'>;

type FixRow = MatchReply['fixes'][number];
/** From `snappedLon` on, nothing of a fix is null if its `road` is set. */
type Filled<Row> = { [Name in keyof Row]: NonNullable<Row[Name]> };

const byTrace = <Row extends { trace: string }>(rows: Row[]): Map<string, Row[]> =>
  Map.groupBy(rows, ({ trace }) => trace);

const timed = <Row extends { start: string | null; end: string | null }>(
  row: Row,
): Row & { startTime: number; endTime: number } => ({
  ...row,
  startTime: Date.parse(row.start ?? '') / 1000,
  endTime: Date.parse(row.end ?? '') / 1000,
});

export function resultsOf(
  reply: MatchReply,
  title: string,
  { bounds, isOsm }: { bounds: Box; isOsm: boolean },
): Results {
  const { features, fixes, traversals } = reply;
  const placed = byTrace(fixes.filter(({ status }) => status !== 'invalid'));
  const [stops, flagged] = [byTrace(reply.stops.map(timed)), byTrace(reply.flagged.map(timed))];
  const traces = Array.from(
    Map.groupBy(features, ({ properties }) => properties.trace),
    ([id, parts]) =>
      traceView(parts, inTimeOrder(placed.get(id)?.map(fixView) ?? []), {
        stops: stops.get(id),
        flagged: flagged.get(id) as FlaggedView[] | undefined,
      }),
  );
  const onRoads = features.filter(({ properties }) => properties.kind === 'road');
  return {
    title,
    bounds,
    isOsm,
    traces: traces.sort((a, b) => a.confidence - b.confidence),
    batch: {
      traces: traces.length,
      fixes: fixes.length,
      matchedFixes: fixes.filter(({ status }) => status === 'matched').length,
      roadMetres: onRoads.reduce((metres, { properties }) => metres + properties.lengthMetres, 0),
    },
    roadNames: new Map(traversals.map(({ road, name }) => [road, name])),
    blocks: () => wholeRoads(reply),
  };
}

function fixView(fix: FixRow): FixView {
  const { row, time, status, part, road } = fix;
  const { lon, lat, snappedLon, snappedLat, distanceMetres, confidence } = fix as Filled<FixRow>;
  return {
    row,
    status,
    position: [lon, lat],
    time: time === null ? undefined : Date.parse(time) / 1000,
    part: part ?? undefined,
    snapped:
      road === null ? undefined : { position: [snappedLon, snappedLat], road, distanceMetres, confidence },
  };
}

/** The server lists fixes as they were recorded, which may be newest first. */
function inTimeOrder(fixes: FixView[]): FixView[] {
  if (fixes.some(({ time }) => time === undefined)) return fixes;
  return fixes.sort(({ time: a = 0 }, { time: b = 0 }) => a - b);
}

/** The page has only the roads round its view, so their lines are cut from the routes. */
function wholeRoads({ features, traversals }: MatchReply): BlockView[] {
  const partKey = ({ trace, part }: { trace: string; part: number }): string => `${part} ${trace}`;
  const ofParts = Map.groupBy(traversals, partKey);
  const driven = features.flatMap(({ geometry, properties }) => {
    if (!geometry) return [];
    const [line, own] = [new MeasuredLine(geometry.coordinates), ofParts.get(partKey(properties)) ?? []];
    let metres = 0;
    return own.map((traversal) => ({
      ...traversal,
      line: line.between(metres, (metres += traversal.metres)),
    }));
  });
  return Array.from(Map.groupBy(driven, ({ direction, road }) => direction + road).values(), (own) => {
    const [{ road, name, class: roadClass, direction }] = own;
    const speedsKmh = own.flatMap(({ speedKmh }) => speedKmh ?? []);
    // Passes of one length all but surely cover the same stretch.
    const lines = new Map<number, Position[]>(
      own.toSorted((a, b) => b.metres - a.metres).map(({ metres, line }) => [metres, line]),
    );
    return {
      road,
      name,
      roadClass,
      direction,
      lines: [...lines.values()],
      traversals: own.length,
      speedSamples: speedsKmh.length,
      medianSpeedKmh: speedsKmh.length > 0 ? median(speedsKmh) : undefined,
    };
  });
}
