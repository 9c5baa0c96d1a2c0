import { TOP_METRES_PER_SECOND } from '../fixes/clock.js';
import type { Drive, Span } from '../fixes/drive.js';
import { metresBetween } from '../fixes/unrolled-path.js';
import type { Candidate } from '../lattice/candidate.js';

/** Points that were driven along roads, with the candidates that place some of them. */
export interface RoadStretch extends Span {
  kind: 'road';
  candidates: Candidate[];
}

/** Points that were driven off the roads. Its ends are shared with the road stretches that it joins. */
export interface OffRoadStretch extends Span {
  kind: 'offroad';
}

export type Stretch = RoadStretch | OffRoadStretch;

/** Next to a stretch off the roads, a fix this far from its road has already left it. */
const LEFT_ROAD = { metres: 10, noises: 2.5 };
/** Off the roads, a step is a jump if it is longer than this and either too fast or this many periods long. */
const JUMP = { metres: 200, periods: 8, untimedMetres: 1000 };

/** Cuts a decoded history into stretches. Points that lie in none of them are outliers. */
export function cutIntoStretches(history: readonly Candidate[], drive: Drive): Stretch[] {
  const stretches: Stretch[] = [];
  const end = history[history.length - 1].observation.point;
  let reached = history[0].observation.point;
  const offRoadUpTo = (last: number): void => {
    stretches.push(...cutAtJumps({ first: reached, last }, drive));
  };
  for (const candidates of roadRuns(history)) {
    const first = candidates[0].observation.point;
    // Parts that follow one another directly have nothing between them but the break.
    if (!candidates[0].previous?.isOnRoad || stretches.length === 0 || first > reached + 1)
      offRoadUpTo(first);
    reached = candidates[candidates.length - 1].observation.point;
    stretches.push({ kind: 'road', first, last: reached, candidates });
  }
  if (!endsWithOutliers(history, reached)) offRoadUpTo(end);
  return stretches;
}

/** The runs of candidates that are joined by paths, without outliers, and without the ends that veer off. */
function roadRuns(history: readonly Candidate[]): Candidate[][] {
  const runs: Candidate[][] = [];
  let run: Candidate[] = [];
  const hasLeft = ({ distanceMetres, observation }: Candidate): boolean =>
    distanceMetres > Math.max(LEFT_ROAD.metres, LEFT_ROAD.noises * observation.noiseMetres);
  for (const candidate of history) {
    if (!candidate.isOnRoad) {
      while (run.length > 0 && hasLeft(run[run.length - 1])) run.pop();
    } else if (!candidate.path) {
      runs.push((run = []));
    }
    const approaching = run.length === 0 && candidate.previous !== undefined && hasLeft(candidate);
    if (candidate.isOnRoad && !candidate.ignoresObservation && !approaching) run.push(candidate);
  }
  return runs.filter((candidates) => candidates.length > 1);
}

function endsWithOutliers(history: readonly Candidate[], lastOnRoad: number): boolean {
  const last = history[history.length - 1];
  return last.ignoresObservation && last.anchor.point === lastOnRoad;
}

function cutAtJumps({ first, last }: Span, drive: Drive): OffRoadStretch[] {
  const stretches: OffRoadStretch[] = [];
  let start = first;
  for (let point = first; point <= last; point++) {
    if (point < last && !jumpsAfter(point, drive)) continue;
    if (point > start) stretches.push({ kind: 'offroad', first: start, last: point });
    start = point + 1;
  }
  return stretches;
}

function jumpsAfter(point: number, drive: Drive): boolean {
  const metres = metresBetween(drive, point, point + 1);
  const seconds = drive.seconds[point + 1] - drive.seconds[point];
  if (Number.isNaN(seconds)) return metres > JUMP.untimedMetres;
  const tooFast = metres > (seconds + drive.slackSeconds) * TOP_METRES_PER_SECOND;
  return metres > JUMP.metres && (tooFast || seconds > JUMP.periods * drive.periodSeconds);
}
