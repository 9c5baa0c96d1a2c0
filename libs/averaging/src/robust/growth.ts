import { joinedLines, planarLength, type PlanarLine, reversedLine, vertexDistance } from '@roadweave/geom';
import type { Axis } from './axis.js';
import { thinned } from './cleaning.js';
import type { Pass } from './pass.js';
import { sumOf } from './statistics.js';
import type { Survey } from './survey.js';
import { typicalLine } from './typical-line.js';

/** Less than a quorum may bridge a thinly driven stretch. If it leads nowhere, it is cut off again later. */
const BRIDGING_QUORUMS = 0.5;

/** The stations at an end that give way to an overhang, so that the two meet at a slant and not in a step. */
const JOINT_STATIONS = 3;

/** The direction, in fixes and along the axis, that leads out past its start or its end. */
type Outwards = -1 | 1;

/** The axis lengthened along passes that run on beyond its ends, or `undefined` if too few do. */
export function grown(survey: Survey): PlanarLine | undefined {
  const head = typicalOverhang(survey, -1);
  const tail = typicalOverhang(survey, 1);
  if (!head && !tail) return undefined;
  const middle = survey.axis.stations.subarray(
    head ? 2 * JOINT_STATIONS : 0,
    tail ? -2 * JOINT_STATIONS : undefined,
  );
  return joinedLines([head && reversedLine(head), middle, tail].filter((piece) => piece !== undefined));
}

function typicalOverhang(
  { axis, trusted, endSlack, quorum }: Survey,
  outwards: Outwards,
): PlanarLine | undefined {
  const overhangs = trusted.flatMap((pass) => {
    const fixes = overhang(pass, axis, outwards);
    return fixes && planarLength(fixes) > endSlack ? [{ fixes, weight: pass.trust }] : [];
  });
  if (sumOf(overhangs, ({ weight }) => weight) <= BRIDGING_QUORUMS * quorum) return undefined;
  return thinned(typicalLine(overhangs, axis.spacing).line.fixes, 2 * axis.spacing);
}

/** The fixes with which a pass leaves an end of the axis for new ground, running outwards. */
function overhang(pass: Pass, axis: Axis, outwards: Outwards): PlanarLine | undefined {
  const isInside = (along: number): boolean => along >= 0 && along <= axis.length;
  const inner =
    outwards > 0
      ? pass.alongs.findLastIndex((along, fix) => isInside(along) && pass.follows(fix))
      : pass.alongs.findIndex((along, fix) => isInside(along) && pass.follows(fix + 1));
  let outer = inner + outwards;
  while (isInside(pass.alongs[outer])) outer += outwards;
  if (inner < 0 || outer < 0 || outer >= pass.count) return undefined;

  const toEnd = outwards > 0 ? axis.length - pass.alongs[inner] : pass.alongs[inner];
  const turnsOffEarly = toEnd > vertexDistance(pass.fixes, inner, outer) + JOINT_STATIONS * axis.spacing;
  const beyond = outwards > 0 ? pass.alongs.slice(outer) : pass.alongs.slice(0, outer + 1);
  const comesBack = beyond.filter(isInside).length > beyond.length / 2;
  if (turnsOffEarly || comesBack) return undefined;
  return outwards > 0 ? pass.fixes.subarray(2 * outer) : reversedLine(pass.fixes.subarray(0, 2 * outer + 2));
}
