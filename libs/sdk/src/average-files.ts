import { type Average, average } from '@roadweave/averaging';
import { InputError } from '@roadweave/core';
import {
  type AverageProperties,
  extensionOf,
  formatContestSegments,
  isContestFile,
  readContestSegments,
  readTraces,
  writeWhole,
} from '@roadweave/formats';
import { median } from '@roadweave/geom';
import {
  type AverageOptions,
  checkAverageOptions,
  featureOf,
  type PassSet,
  projectedPasses,
  rejectedTraces,
} from './average-traces.js';
import { protectFiles } from './protect-files.js';

/** Options of {@link averageFiles}. */
export interface AverageFilesOptions extends AverageOptions {
  /** A `.geojson`, `.json`, `.txt` or `.svg` file. Default: standard output, in the form that suits the input. */
  output?: string;
  onWarning?(message: string): void;
}

/** What became of one file. */
export interface AverageSummary {
  file: string;
  passes: number;
  /** A pass is named by its trace's id or, in a planar file, by its number from 1. */
  rejected: AverageProperties['rejected'];
  /** The median of the spreads along the line, if the method measures them. */
  spread?: number;
  /** Whether the file was in degrees, and so the spread is in metres. */
  isGeographic: boolean;
}

type AveragedSet = PassSet & { source: string; result: Average };
type Encoder = (sets: readonly AveragedSet[], options: AverageOptions) => string | Promise<string>;

const ENCODERS: Readonly<Record<string, Encoder | undefined>> = {
  '.geojson': asGeoJson,
  '.json': asGeoJson,
  '.txt': asContestText,
  '.svg': asPicture,
};

/**
 * Averages the passes in each file to one line, and writes the lines in the order of the files.
 *
 * @throws InputError if a file is unusable or its passes make no line. Nothing is written then.
 */
export async function averageFiles(
  files: readonly string[],
  options: AverageFilesOptions = {},
): Promise<AverageSummary[]> {
  checkAverageOptions(options);
  if (files.length === 0) throw new InputError('there are no files to average');
  protectFiles(files, [options.output]);
  const chosen = encoderFor(options.output);
  const sets: AveragedSet[] = [];
  for (const file of files) sets.push(await averageFile(file, options));
  const encode = chosen ?? (sets[0].projection ? asGeoJson : asContestText);
  await writeWhole(options.output, await encode(sets, options));
  return sets.map((set) => ({
    file: set.source,
    passes: set.passes.length,
    rejected: rejectedTraces(set, set.result),
    spread: set.result.spreads && median(set.result.spreads),
    isGeographic: set.projection !== undefined,
  }));
}

function encoderFor(output = ''): Encoder | undefined {
  const extension = extensionOf(output);
  if (extension === '' || ENCODERS[extension]) return ENCODERS[extension];
  throw new InputError(`an average can be written as ${Object.keys(ENCODERS).join(', ')}`, { file: output });
}

async function averageFile(file: string, options: AverageFilesOptions): Promise<AveragedSet> {
  const set = (await isContestFile(file)) ? await readPlanar(file) : await readGeographic(file, options);
  const isInUnitSquare =
    !set.projection && set.passes.every((pass) => pass.every((value) => value >= 0 && value <= 1));
  try {
    return {
      ...set,
      source: file,
      result: average(set.passes, { ...options, extent: isInUnitSquare ? 1 : undefined }),
    };
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.problem, { file }) : error;
  }
}

async function readPlanar(file: string): Promise<PassSet> {
  const passes = await readContestSegments(file);
  return { passes, ids: passes.map((_, index) => String(index + 1)) };
}

async function readGeographic(file: string, { onWarning }: AverageFilesOptions): Promise<PassSet> {
  const store = await readTraces([file], { onWarning });
  try {
    return projectedPasses(store.traces());
  } finally {
    store.close();
  }
}

function asGeoJson(sets: readonly AveragedSet[], options: AverageOptions): string {
  const features = sets.map(({ projection, ...set }) => {
    if (projection) return featureOf({ ...set, projection }, set.result, options);
    throw new InputError(
      'its "x y" points are not degrees, so its line can be written as .txt or .svg only',
      {
        file: set.source,
      },
    );
  });
  return `${JSON.stringify({ type: 'FeatureCollection', features })}\n`;
}

function asContestText(sets: readonly AveragedSet[]): string {
  const geographic = sets.find((set) => set.projection);
  if (!geographic) return formatContestSegments(sets.map((set) => set.result.line));
  throw new InputError('its fixes are in degrees, so its line can be written as .geojson or .svg only', {
    file: geographic.source,
  });
}

async function asPicture(sets: readonly AveragedSet[]): Promise<string> {
  const { averagePicture } = await import('@roadweave/viewer');
  return averagePicture(
    sets.map(({ source, ids, passes, projection, result }) => {
      const rejected = new Set(result.rejected.map(({ pass }) => pass));
      return {
        title: source,
        passes: passes.map((line, pass) => ({ id: ids[pass], line, rejected: rejected.has(pass) })),
        line: result.line,
        unit: projection && 'm',
      };
    }),
  );
}
