/** The rate rises over the first steps, holds, and then falls to almost nothing as the budget ends. */
const SCHEDULE = { warmUpSteps: 20, decayShare: 0.5, lastFactor: 0.01 };

/** The share of the highest learning rate to use now. */
export function rateFactor(step: number, shareDone: number): number {
  const { warmUpSteps, decayShare, lastFactor } = SCHEDULE;
  return Math.min(1, (step + 1) / warmUpSteps) * Math.min(1, lastFactor + (1 - shareDone) / decayShare);
}
