import { InputError } from '@roadweave/core';
import type { PlanarLine } from '@roadweave/geom';
import { Axis } from './axis.js';
import { spanOf, thinned } from './cleaning.js';
import type { Pass } from './pass.js';
import { Placer } from './placer.js';
import { biweight, weightedMedian } from './statistics.js';
import type { Tuning } from './tuning.js';
import { typicalLine } from './typical-line.js';
import { Votes } from './votes.js';

/** Between two fixes a path is unsure by about this share of the step, however well the passes agree. */
const LEAST_NOISE_STEPS = 0.04;

/** The first guess at the noise is at most this share of the seed's span, so that thinning keeps its shape. */
const MOST_NOISE_SPANS = 0.06;

/** These are multiples of the noise. A reach is how far from the axis a fix may lie and still belong to it. */
const STATION_SPACING = 1.5;
const CLOSE_REACH = 4;
const END_SLACK = 3;

/** A pass is rejected once its misfit is this share of the reach. */
const REJECTION_SHARE = 0.5;

/** A few passes tell little about the noise: with this many, the reach doubles. */
const FEW_PASSES = 4;

/** The share of the busiest station's support that a stretch needs to count as part of the road. */
const QUORUM_SHARE = 0.2;

/** How the passes lie relative to one guess at the road. It holds until the next survey moves them. */
export interface Survey {
  axis: Axis;
  /** How far from the axis a fix could lie and still be placed on it. */
  reach: number;
  votes: Votes;
  /** The passes that follow the axis closely enough to have a say. */
  trusted: readonly Pass[];
  /** The typical pass's mean distance from the axis: the unit of every tolerance. */
  noise: number;
  /** How far apart the ends of whole passes may lie, through noise and sampling alone. */
  endSlack: number;
  /** The least summed trust with which a stretch is part of the road. */
  quorum: number;
}

/** Measures a set of passes against one line after another, and keeps track of their noise. */
export class Surveyor {
  /** The line to start from. */
  readonly seed: PlanarLine;
  private readonly placer: Placer;
  private readonly step: number;
  private readonly leastNoise: number;
  /** Judged from neighbouring passes, which a poor line cannot inflate. */
  private readonly mostNoise: number;
  private noise: number;

  constructor(
    private readonly passes: readonly Pass[],
    private readonly tuning: Tuning,
  ) {
    this.placer = new Placer(passes.reduce((most, pass) => Math.max(most, pass.count), 0));
    this.step = weightedMedian(passes, (pass) => pass.length / (pass.count - 1));
    this.leastNoise = LEAST_NOISE_STEPS * this.step;
    const { line, noise } = typicalLine(passes, this.leastNoise);
    this.mostNoise = noise;
    this.noise = Math.min(noise, MOST_NOISE_SPANS * spanOf(line.fixes));
    this.seed = thinned(line.fixes, 2 * STATION_SPACING * this.noise);
  }

  /** Surveys a line that may be only part of the road, with a reach too short to catch the other parts. */
  surveyClosely(line: PlanarLine): Survey {
    return this.surveyWithin(line, CLOSE_REACH);
  }

  survey(line: PlanarLine): Survey {
    const doubt = 1 + FEW_PASSES / this.passes.length;
    const survey = this.surveyWithin(line, this.tuning.reach * doubt);
    if (survey.trusted.length === 0) throw new InputError('the passes do not run along any one line');
    this.noise = survey.noise;
    return survey;
  }

  private surveyWithin(line: PlanarLine, reachInNoises: number): Survey {
    const { passes } = this;
    const axis = new Axis(line, STATION_SPACING * this.noise);
    const reach = reachInNoises * this.noise;
    for (const pass of passes) {
      this.placer.place(pass, axis, reach);
      pass.measure(axis.length, reach);
    }

    const following = passes.filter((pass) => !Number.isNaN(pass.misfit));
    const typicalMisfit = weightedMedian(following, (pass) => pass.misfit);
    const noise = Math.max(this.leastNoise, Math.min(typicalMisfit, this.mostNoise));
    const limit = reachInNoises * noise;
    for (const pass of passes) {
      pass.trust = pass.misfit < REJECTION_SHARE * limit ? pass.weight * biweight(pass.misfit, limit) : 0;
    }
    const trusted = passes.filter((pass) => pass.trust > 0);

    const endSlack = END_SLACK * noise + this.step;
    const votes = new Votes(axis, reach, endSlack);
    for (const pass of trusted) votes.add(pass);
    return { axis, reach, votes, trusted, noise, endSlack, quorum: QUORUM_SHARE * votes.peakSupport() };
  }
}
