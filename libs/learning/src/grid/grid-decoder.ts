import { canBridge, Candidate, type Observation, PathCursor, type RouteDecoder } from '@roadweave/matcher';
import { beamSearch, type Decision } from '@roadweave/model';
import { DriveLayers, type EdgeSpot } from './drive-lattice.js';
import type { GridModel, MoveChoice } from './grid-model.js';
import type { Lattice, Move, PlaneFix } from './lattice.js';

type SpotDecision = Decision<MoveChoice<EdgeSpot>>;

/** A run of observations that the network reads at once. */
interface Piece extends Lattice<EdgeSpot> {
  /** For each layer, its observation's place in the trace. Those in between are outliers. */
  places: number[];
  /** Whether it ends only because the network reads no more at once. */
  goesOn: boolean;
}

/** The end of a piece is decided without seeing what follows, so this share is decoded again with the next. */
const OVERLAP_SHARE = 0.3;
/** After more observations in a row that no drive reaches, the route starts anew. */
const MOST_SKIPPED = 2;

/** Lets a grid model choose a trace's route, piece by piece. Each piece starts where the last was cut, so they join. */
export class GridDecoder implements RouteDecoder {
  private readonly layers: DriveLayers;
  private readonly path: PathCursor;

  constructor(private readonly model: GridModel) {
    this.layers = new DriveLayers(model.dictionaries, model.index);
    this.path = new PathCursor(model.dictionaries.graph);
  }

  decode(observations: readonly Observation[]): Candidate[] {
    const { model } = this;
    const history: Candidate[] = [];
    let joint: EdgeSpot | undefined;
    while (history.length < observations.length) {
      const piece = this.cutPiece(observations, joint ? history.length - 1 : history.length, joint);
      if (piece.layers[0].length === 0 || (!joint && observations[history.length].isTooFast)) {
        history.push(new Candidate(history.at(-1), observations[history.length]));
        continue;
      }
      const [decisions] = beamSearch(model.network, [model.maskedSource(piece)], model.settings.beamWidth);
      const keptCount = piece.goesOn ? Math.ceil((1 - OVERLAP_SHARE) * decisions.length) : decisions.length;
      const chances = chancesOfEdges(decisions);
      for (let at = joint ? 1 : 0; at < keptCount; at++) {
        while (history.length < piece.places[at]) {
          history.push(history[history.length - 1].ignoring(observations[history.length], NaN));
        }
        const step = candidateOf(decisions[at].choice.move, history.at(-1), observations[history.length]);
        step.doubtMetres = 0;
        for (const path = this.path.of(step); path.next();) {
          step.doubtMetres += path.metres * Math.max(0, 1 - (chances.get(path.edge) ?? 0));
        }
        history.push(step);
      }
      joint = piece.goesOn ? decisions[keptCount - 1].choice.move.to : undefined;
    }
    return history;
  }

  private cutPiece(observations: readonly Observation[], start: number, joint?: EdgeSpot): Piece {
    const { projection } = this.model.dictionaries;
    const { longestPath } = this.model.settings;
    const fixOf = ({ lon, lat, noiseMetres }: Observation): PlaneFix => ({
      eastMetres: projection.eastMetres(lon),
      northMetres: projection.northMetres(lat),
      noiseMetres,
    });
    const [places, fixes] = [[start], [fixOf(observations[start])]];
    const layers = [joint ? [joint] : this.layers.spotsNear(fixes[0])];
    for (let place = start + 1; place < observations.length && layers[0].length > 0; place++) {
      const last = places.length - 1;
      if (places.length === longestPath) return { places, fixes, layers, isPath: false, goesOn: true };
      if (
        place - places[last] > MOST_SKIPPED + 1 ||
        observations[place].isTooFast ||
        !canBridge(observations[places[last]], observations[place])
      ) {
        break;
      }
      const fix = fixOf(observations[place]);
      const layer = this.layers.extend(layers[last], fixes[last], fix);
      if (layer.length === 0) continue;
      places.push(place);
      fixes.push(fix);
      layers.push(layer);
    }
    return { places, fixes, layers, isPath: false, goesOn: false };
  }
}

/**
 * The model's chance that a piece's route drives each edge. A route enters an edge once, at whichever step, so one that
 * only puts a fix elsewhere on the same roads casts no doubt on them.
 */
function chancesOfEdges(decisions: readonly SpotDecision[]): Map<number, number> {
  const chances = new Map<number, number>();
  for (const { choice, chance } of decisions.flatMap(({ options }) => options)) {
    const { edges, to } = choice.move;
    for (const edge of edges ?? [to.edge]) chances.set(edge, chance + (chances.get(edge) ?? 0));
  }
  return chances;
}

function candidateOf(
  { to, edges }: Move<EdgeSpot>,
  previous: Candidate | undefined,
  observation: Observation,
): Candidate {
  const candidate = new Candidate(previous, observation);
  candidate.state = candidate.edge = to.edge;
  candidate.path = edges;
  // Noise can put a fix behind the last, but the vehicle did not back up.
  candidate.alongMetres = Math.max(
    to.alongMetres,
    previous && edges?.length === 0 ? previous.alongMetres : 0,
  );
  candidate.offsetEastMetres = to.offsetEastMetres;
  candidate.offsetNorthMetres = to.offsetNorthMetres;
  return candidate;
}
