import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { bearingDegrees, distanceMetres, haversineMetres, lineLengthMetres } from './globe.js';
import { LocalProjection } from './local-projection.js';

it('puts the pole a quarter of the circumference from the equator', () => {
  expect(haversineMetres(20, 0, -70, 90)).toBeCloseTo(10_007_557, 0);
  expect(distanceMetres(20, 0, -70, 90)).toBeCloseTo(10_007_557, 0);
});

it('takes the short way across the antimeridian', () => {
  expect(lineLengthMetres([179.999, 0, 180, 0, -180, 0, -179.999, 0])).toBeCloseTo(222.39, 2);
  expect(bearingDegrees(179.999, 0, -179.999, 0)).toBe(90);
});

it('counts bearings clockwise from north, with degrees of longitude shrunk by the latitude', () => {
  expect(bearingDegrees(0, 60, -0.002, 60.001)).toBeCloseTo(315, 6);
});

it('agrees with Haversine on nearby places anywhere, and projects them there and back', () => {
  const within = (limit: number) => fc.double({ min: -limit, max: limit, noNaN: true });
  const property = fc.property(
    within(180),
    within(80),
    within(2000),
    within(2000),
    (lon, lat, east, north) => {
      const frame = new LocalProjection(lon, lat);
      const [toLon, toLat] = frame.toDegrees([east, north]);
      const exact = haversineMetres(lon, lat, toLon, toLat);
      expect(Math.abs(toLon)).toBeLessThanOrEqual(180);
      expect(distanceMetres(lon, lat, toLon, toLat)).toBeCloseTo(exact, 2);
      expect(Math.abs(Math.hypot(east, north) - exact)).toBeLessThan(2);
      expect([...frame.toMetres([toLon, toLat])]).toEqual([
        expect.closeTo(east, 5),
        expect.closeTo(north, 5),
      ]);
    },
  );
  fc.assert(property, { seed: 1 });
});
