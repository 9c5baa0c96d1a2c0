import { describe, expect, it } from '@jest/globals';
import { LocalProjection } from '@roadweave/geom';
import fc from 'fast-check';
import { buildGraph } from './build-graph.js';
import { EdgeFlag } from './graph-arrays.js';
import { LinkIndex } from './link-index.js';
import { lineOf } from './pieces.js';
import { Probe } from './probe.js';
import { canDrive, edgesOf, FRAME, road } from './testing/drawn.js';

const withoutIds = ({ id, tags, lonLats }) => ({ id, tags, lonLats });
const inMetres = (lonLats: Float64Array) =>
  [...FRAME.toMetres(lonLats)].map((metres) => Math.round(metres) + 0);

describe('roads', () => {
  it('join at a shared inner vertex, and not where they merely cross', () => {
    const graph = buildGraph(
      [road('a', '0,0 100,0 200,0'), road('b', '100,0 100,100'), road('bridge', '50,-50 50,50')].map(
        withoutIds,
      ),
    );
    expect([canDrive(graph, 'a b'), canDrive(graph, 'a bridge')]).toEqual([true, false]);
  });

  it('stay apart where different OSM nodes lie at one place', () => {
    const graph = buildGraph([road('a', '0,0 100,0'), { ...road('b', '100,0 100,100'), nodeIds: [1, 2] }]);
    expect(canDrive(graph, 'a b')).toBe(false);
  });

  it('join across the antimeridian', () => {
    const graph = buildGraph([
      { id: 'a', tags: {}, lonLats: [179.999, 0, 180, 0] },
      { id: 'b', tags: {}, lonLats: [-180, 0, -179.999, 0] },
    ]);
    expect(canDrive(graph, 'a b')).toBe(true);
  });

  it('keep their texts, and lose repeated vertices', () => {
    const graph = buildGraph([
      road('point', '5,5 5,5'),
      road('ü-1', '0,0 0,0 30,40', { name: 'Straße 道', highway: 'primary' }),
    ]);
    expect([graph.roadCount, graph.roadId(0), graph.roadName(0), graph.roadClass(0)]).toEqual([
      1,
      'ü-1',
      'Straße 道',
      'primary',
    ]);
    expect(graph.edgeMetres(0)).toBeCloseTo(50, 1);
  });

  it('must include one that the profile can use', () => {
    expect(() => buildGraph([road('a', '0,0 9,0', { highway: 'steps' })])).toThrow(
      'no road that the car profile can use',
    );
  });

  it('give the line between two places, in driving direction', () => {
    const graph = buildGraph([road('a', '0,0 100,0 140,30')]);
    expect(inMetres(lineOf(graph, [{ edge: 1, fromMetres: 25, toMetres: 90 }]))).toEqual([
      120, 15, 100, 0, 60, 0,
    ]);
    expect(graph.bearingAt(1, 90)).toBeCloseTo(270);
  });
});

describe('a loose end', () => {
  const ONE_WAY = { oneway: 'yes' };
  const mendsOf = (...roads) => {
    const graph = buildGraph([road('main', '-300,0 300,0', ONE_WAY), ...roads]);
    const edges = Array.from({ length: graph.edgeCount }, (_, edge) => edge);
    const lineOfEdge = (edge: number) =>
      inMetres(lineOf(graph, [{ edge, fromMetres: 0, toMetres: graph.edgeMetres(edge) }]));
    const mends = edges.filter(
      (edge) => graph.arrays.edgeFlags[edge] === (EdgeFlag.MENDED | EdgeFlag.ONE_WAY),
    );
    return {
      graph,
      mends: mends.map(lineOfEdge).sort(),
      main: edgesOf(graph, 'main')
        .filter((edge) => edge % 2 === 0)
        .map(lineOfEdge),
    };
  };

  it('of a slip road is joined to the road beside it, which keeps its line', () => {
    const { graph, mends, main } = mendsOf(
      road('on', '-100,-30 50,-5', ONE_WAY),
      road('off', '-50,4 100,40', ONE_WAY),
    );
    expect(mends).toEqual([
      [-50, 0, -50, 4],
      [50, -5, 50, 0],
    ]);
    expect(main.sort((a, b) => a[0] - b[0])).toEqual([
      [-300, 0, -50, 0],
      [-50, 0, 50, 0],
      [50, 0, 300, 0],
    ]);
    expect(graph.roadCount).toBe(3);
  });

  it.each([
    ['of a two-way road', road('x', '-100,-30 50,-5')],
    ['that is too far off', road('x', '-100,-30 50,-12', ONE_WAY)],
    ['that meets the road at right angles', road('x', '50,-100 50,-5', ONE_WAY)],
    ['that runs the other way', road('x', '200,-30 50,-5', ONE_WAY)],
  ])('%s is left alone', (_, loose) => {
    expect(mendsOf(loose).mends).toEqual([]);
  });
});

it('indexes every link that comes near a place, across tiles and the antimeridian', () => {
  const metres = fc.integer({ min: -3000, max: 3000 });
  const line = fc.array(fc.tuple(metres, metres), { minLength: 2, maxLength: 4 });
  const property = fc.property(
    fc.constantFrom(8, 180),
    fc.array(line, { maxLength: 20 }),
    metres,
    metres,
    (lon, lines, east, north) => {
      const frame = new LocalProjection(lon, 70);
      const graph = buildGraph(
        [
          [
            [0, 0],
            [9, 9],
          ],
          ...lines,
        ].map((points, id) => road(String(id), points.join(' '), {}, frame)),
      );
      const probe = new Probe(graph);
      probe.moveTo(frame.lon(east), frame.lat(north));
      const near = Array.from({ length: graph.edgeCount / 2 }, (_, link) => link).filter((link) => {
        probe.projectOnto(link);
        return Math.hypot(probe.eastMetres, probe.northMetres) < 500;
      });
      expect(new LinkIndex(graph).near(frame.lon(east), frame.lat(north), 500)).toEqual(
        expect.arrayContaining(near),
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});
