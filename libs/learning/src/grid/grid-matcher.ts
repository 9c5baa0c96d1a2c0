import { logisticCalibration, Matcher } from '@roadweave/matcher';
import { GRID_COEFFICIENTS } from './fitted-coefficients.js';
import { GridDecoder } from './grid-decoder.js';
import type { GridModel } from './grid-model.js';

/** Matches with a grid model. It errs more often than `hmm` on the same evidence, so it has its own calibration. */
export class GridMatcher extends Matcher {
  constructor(model: GridModel) {
    super(model.dictionaries.graph, new GridDecoder(model));
    this.confidence.calibration = logisticCalibration(GRID_COEFFICIENTS);
  }
}
