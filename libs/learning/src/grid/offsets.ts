import { norm, RADIANS_PER_DEGREE } from '@roadweave/geom';
import type { Lattice, Move, Spot } from './lattice.js';

/** How many fixes past its own a choice is measured against. */
const HORIZONS = [1, 3, 6];
const FURTHEST = Math.max(...HORIZONS);

export const FIX_FEATURE_COUNT = 4;
export const MOVE_FEATURE_COUNT = 15 + 2 * HORIZONS.length;

/** Distances of about this size give features of about 1. */
const USUAL = { noiseMetres: 10, stepMetres: 50 };

/**
 * How closely the roads beyond a spot can follow the next 0, 1, 2... fixes. A softmax over successors judges a
 * fork before it has seen where either branch goes, and cannot object later, where there is only one way on.
 */
interface Outlook {
  /** The least sum of squared offsets, in units of the noise. */
  squares: number[];
  /** The least sum of offsets and detours, in metres. */
  strays: number[];
}

const offsetMetres = (spot: Spot): number => norm(spot.offsetEastMetres, spot.offsetNorthMetres);

/** Measures a lattice for the network. The measures say how things lie; what they are worth is the network's to learn. */
export class Offsets {
  /** Only a spot that leads on to the last fix has one. */
  private readonly outlooks = new Map<Spot, Outlook>();
  /** For each fix, from the one before. */
  private readonly straightsMetres: number[];

  constructor(private readonly lattice: Lattice<Spot>) {
    this.straightsMetres = lattice.fixes.map((_, at) => this.step(at - 1, at).metres);
    const last = lattice.layers.length - 1;
    for (let at = last; at >= 0; at--) {
      for (const spot of lattice.layers[at]) {
        const moves = spot.moves.filter(({ to }) => this.leadsOn(to));
        if (at === last || moves.length > 0) {
          this.outlooks.set(spot, this.outlookOver(at < last ? moves : [], at + 1));
        }
      }
    }
  }

  leadsOn(spot: Spot): boolean {
    return this.outlooks.has(spot);
  }

  /** For the encoder: the step that led to a fix, and the turn made at it. */
  ofFix(at: number): number[] {
    const [before, after] = [this.step(at - 1, at), this.step(at, at + 1)];
    const turn = before.metres > 0 && after.metres > 0 ? after.radians - before.radians : 0;
    return [
      Math.log1p(before.metres / USUAL.stepMetres),
      Math.sin(turn),
      1 - Math.cos(turn),
      Number(this.lattice.isPath),
    ];
  }

  /** For the decoder: the features of each of the moves from one spot to those of the fix `at`. */
  ofMoves(from: Spot | undefined, moves: readonly Move<Spot>[], at: number): number[][] {
    const { noiseMetres } = this.lattice.fixes[at];
    const straightMetres = this.straightsMetres[at];
    const heading = this.step(at - 1, at + 1).radians;
    const [sine, cosine] = [Math.sin(heading), Math.cos(heading)];
    const behindBest = (measure: (move: Move<Spot>) => number): number[] => {
      const values = moves.map(measure);
      const least = Math.min(...values);
      return values.map((value) => value - least);
    };
    const ahead = HORIZONS.flatMap((horizon) => [
      behindBest((move) => this.squaresVia(move, at, horizon)).map((squares) => Math.min(squares / 8, 4)),
      behindBest((move) => this.straysVia(move, at, horizon)).map((metres) =>
        Math.log1p(metres / noiseMetres),
      ),
    ]);
    return moves.map(({ to, metres, edges = [], squaredRightAngles = 0, uTurns = 0 }, index) => {
      const [east, north] = [to.offsetEastMetres / noiseMetres, to.offsetNorthMetres / noiseMetres];
      const driftMetres = from
        ? norm(to.offsetEastMetres - from.offsetEastMetres, to.offsetNorthMetres - from.offsetNorthMetres)
        : 0;
      const detourMetres = metres - straightMetres;
      return [
        Math.min((east * east + north * north) / 8, 4),
        Math.log1p(norm(east, north)),
        Math.asinh(east * sine + north * cosine),
        Math.log1p(driftMetres / noiseMetres),
        Math.asinh(detourMetres / noiseMetres),
        Math.min(Math.abs(detourMetres) / (straightMetres + USUAL.stepMetres), 4),
        to.bearingDegrees === undefined ? 0 : 1 - Math.cos(to.bearingDegrees * RADIANS_PER_DEGREE - heading),
        Math.log1p(squaredRightAngles),
        uTurns,
        Math.log1p(edges.length),
        Math.log1p(to.moves.length) / 2,
        Math.log1p(straightMetres / USUAL.stepMetres),
        Math.log(noiseMetres / USUAL.noiseMetres),
        Number(from === undefined),
        Number(this.lattice.isPath),
        ...ahead.map((column) => column[index]),
      ];
    });
  }

  private outlookOver(moves: readonly Move<Spot>[], at: number): Outlook {
    const outlook = { squares: [0], strays: [0] };
    for (let horizon = 0; horizon < FURTHEST; horizon++) {
      let [squares, strays] = moves.length > 0 ? [Infinity, Infinity] : [0, 0];
      for (const move of moves) {
        squares = Math.min(squares, this.squaresVia(move, at, horizon));
        strays = Math.min(strays, this.straysVia(move, at, horizon));
      }
      outlook.squares.push(squares);
      outlook.strays.push(strays);
    }
    return outlook;
  }

  private squaresVia({ to }: Move<Spot>, at: number, horizon: number): number {
    const own = (offsetMetres(to) / this.lattice.fixes[at].noiseMetres) ** 2;
    return own + (this.outlooks.get(to) as Outlook).squares[horizon];
  }

  private straysVia({ to, metres }: Move<Spot>, at: number, horizon: number): number {
    const own = offsetMetres(to) + Math.abs(metres - this.straightsMetres[at]);
    return own + (this.outlooks.get(to) as Outlook).strays[horizon];
  }

  /** From one fix to another; the ends stand in for those beyond them. */
  private step(from: number, to: number): { metres: number; radians: number } {
    const { fixes } = this.lattice;
    const [a, b] = [fixes[Math.max(from, 0)], fixes[Math.min(to, fixes.length - 1)]];
    const [east, north] = [b.eastMetres - a.eastMetres, b.northMetres - a.northMetres];
    return { metres: norm(east, north), radians: Math.atan2(east, north) };
  }
}
