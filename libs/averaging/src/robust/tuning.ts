/** The constants of the robust method that are fitted to data. */
export interface Tuning {
  /** How far from the line a fix may lie and still count, as a multiple of the set's noise. */
  reach: number;
  /** The largest bend that is put down to chance and straightened, in standard errors of the line. */
  straightening: number;
}

/** The best on the contest's training sets; `roadweave-bench averaging` chooses and cross-validates them. */
export const DEFAULT_TUNING: Tuning = { reach: 6, straightening: 3 };
