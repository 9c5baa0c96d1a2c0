import { distanceToLine, joinedLines, type PlanarLine, vertexDistance } from '@roadweave/geom';
import { thinned } from './cleaning.js';
import type { Pass } from './pass.js';
import { sumOf } from './statistics.js';
import type { Survey } from './survey.js';
import { typicalLine } from './typical-line.js';

/** Two lines take the same way while they are within this share of the reach. */
const SAME_WAY_REACHES = 0.5;

/** The way that a pass takes instead of a stretch of the axis, from the fix where it leaves to where it rejoins. */
interface Bypass {
  fixes: PlanarLine;
  weight: number;
  firstStation: number;
  lastStation: number;
}

/**
 * The axis rerouted wherever more passes share a bypass than keep to it, or `undefined` if that is nowhere.
 * Votes cannot mend such a fault of the seed, since the road there is out of their reach.
 */
export function mended(survey: Survey): PlanarLine | undefined {
  const { axis, trusted } = survey;
  const bypasses = trusted.flatMap((pass) => bypassesOf(pass, survey));
  const avoiding = new Float64Array(axis.count);
  for (const { weight, firstStation, lastStation } of bypasses) {
    for (let station = firstStation; station <= lastStation; station++) avoiding[station] += weight;
  }

  const pieces: PlanarLine[] = [];
  let mendedStations = 0;
  for (const station of mostAvoidedStations(avoiding, survey)) {
    const choices = bypasses.filter(
      (bypass) => bypass.firstStation <= station && station <= bypass.lastStation,
    );
    const { line: typical } = typicalLine(choices, axis.spacing);
    const along = station * axis.spacing;
    const passing = sumOf(trusted, (pass) => (pass.from <= along && along <= pass.to ? pass.trust : 0));
    const sharing = sumOf(choices, (bypass) => (sharesWay(bypass, typical, survey) ? bypass.weight : 0));
    if (sharing <= passing - avoiding[station] || typical.firstStation < mendedStations) continue;
    pieces.push(axis.stations.subarray(2 * mendedStations, 2 * typical.firstStation));
    pieces.push(thinned(typical.fixes, 2 * axis.spacing));
    mendedStations = typical.lastStation + 1;
  }
  return pieces.length > 0 ? joinedLines([...pieces, axis.stations.subarray(2 * mendedStations)]) : undefined;
}

/** The peak of each run of stations that a quorum avoids. */
function mostAvoidedStations(avoiding: Float64Array, { quorum }: Survey): number[] {
  const peaks: number[] = [];
  avoiding.forEach((weight, station) => {
    if (weight <= quorum) return;
    if (station === 0 || avoiding[station - 1] <= quorum) peaks.push(station);
    else if (weight > avoiding[peaks[peaks.length - 1]]) peaks[peaks.length - 1] = station;
  });
  return peaks;
}

function sharesWay({ fixes }: Bypass, other: Bypass, { reach }: Survey): boolean {
  const middle = 2 * Math.floor(fixes.length / 4);
  return distanceToLine(other.fixes, fixes[middle], fixes[middle + 1]) < SAME_WAY_REACHES * reach;
}

function bypassesOf(pass: Pass, { axis, reach }: Survey): Bypass[] {
  const { alongs, offsets, fixes } = pass;
  const bypasses = [];
  let left = -1;
  for (let fix = 1; fix < pass.count; fix++) {
    const step = vertexDistance(fixes, fix - 1, fix);
    const leaps = step < reach && alongs[fix] - alongs[fix - 1] > step + reach;
    const offset = Math.max(Math.abs(offsets[fix - 1]), Math.abs(offsets[fix]));
    if (!pass.follows(fix) || leaps || offset > SAME_WAY_REACHES * reach) continue;
    const rejoined = fix - 1;
    if (left >= 0 && alongs[rejoined] - alongs[left] > reach) {
      bypasses.push({
        fixes: fixes.subarray(2 * left, 2 * rejoined + 2),
        weight: pass.trust,
        firstStation: Math.max(0, Math.floor(alongs[left] / axis.spacing)),
        lastStation: Math.min(axis.count - 1, Math.ceil(alongs[rejoined] / axis.spacing)),
      });
    }
    left = fix;
  }
  return bypasses;
}
