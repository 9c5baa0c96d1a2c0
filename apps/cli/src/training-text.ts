import type { AdaptationReport, TrainingProgress, TrainingReport, TrainingStart } from '@roadweave/sdk';
import { counted } from './summary-text.js';

const SECONDS_BETWEEN_LINES = 10;

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

function duration(seconds: number): string {
  if (seconds < 120) return `${seconds.toFixed(0)} s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function startText({ backend, tokenCount, roadCellCount, resumedSeconds }: TrainingStart): string {
  const begins = resumedSeconds > 0 ? `Resuming after ${duration(resumedSeconds)}` : 'Training';
  return `${begins} on the ${backend} backend: ${counted(tokenCount, 'token')}, ${counted(roadCellCount, 'cell')} with a road point`;
}

/** Prints whole lines, not a bar: in a long run the earlier figures are worth keeping. */
export function progressPrinter(): (progress: TrainingProgress) => void {
  let printedSeconds = -Infinity;
  return ({ shareDone, secondsLeft, sequences, loss, tokenAccuracy }) => {
    if (loss === undefined || tokenAccuracy === undefined) return;
    if (process.uptime() - printedSeconds < SECONDS_BETWEEN_LINES) return;
    printedSeconds = process.uptime();
    console.error(
      `${String(Math.floor(100 * shareDone)).padStart(3)}%  ${counted(sequences, 'sequence')}, loss ${loss.toFixed(4)}, ` +
        `token accuracy ${percent(tokenAccuracy)}, ${duration(secondsLeft)} left`,
    );
  };
}

export function reportText({ sequences, seconds, scores }: TrainingReport, folder: string): string {
  return (
    `Saved the model in ${folder} after ${counted(sequences, 'sequence')} in ${duration(seconds)}\n` +
    `On ${counted(scores.pathCount, 'unseen path')}: loss ${scores.loss.toFixed(4)}, ` +
    `token accuracy ${percent(scores.tokenAccuracy)}, route accuracy ${percent(scores.routeAccuracy)} ` +
    `(${percent(scores.routeAccuracyByLength)} by length)`
  );
}

/** Prints a line for each tenth. */
export function adaptationProgress(): (shareDone: number) => void {
  let printedTenths = 0;
  return (shareDone) => {
    if (Math.floor(10 * shareDone) === printedTenths) return;
    printedTenths = Math.floor(10 * shareDone);
    console.error(`Learning: ${10 * printedTenths}%`);
  };
}

export function adaptationText(
  { tripCount, heldOutCount, unusedCount, scores, selfTaught, gained, keptEarlier }: AdaptationReport,
  folder: string,
): string {
  if (selfTaught) {
    const { hiddenFixes, foundShare } = selfTaught;
    return [
      `Learnt from ${counted(tripCount, 'sparse trace')}. Routes pass ${percent(foundShare.before)} of ${counted(hiddenFixes, 'hidden fix', 'hidden fixes')} before, and ${percent(foundShare.after)} after.`,
      gained
        ? `Saved the self-taught model in ${folder}`
        : `The fleet's roads told nothing, so ${folder} ${keptEarlier ? 'keeps the model that it had' : 'holds only its pace'}`,
    ].join('\n');
  }
  return [
    `Found ${counted(tripCount, 'trip')}${unusedCount ? `, and left ${counted(unusedCount, 'trace')} unused` : ''}.`,
    `Route accuracy on the ${heldOutCount} that were held out, before and after:`,
    ...scores.map(
      ({ periodSeconds, shipped, adapted }) =>
        `  ${periodSeconds ? `thinned to ${periodSeconds} s` : 'as recorded'}: ${percent(shipped)}, ${percent(adapted)}`,
    ),
    gained
      ? `Saved the adapted model in ${folder}`
      : `Adapting gained nothing, or lost somewhere, so ${folder} ${keptEarlier ? 'keeps the model that it had' : 'matches as seq2seq does without a model'}`,
  ].join('\n');
}
