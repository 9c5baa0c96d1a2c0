import { statSync } from 'node:fs';
import { NETWORK_KINDS } from './file-kind.js';
import { InputFile, type InputOptions } from './input.js';

const TRACE_SIGNS = /"(Point|trace|trip|vehicle|coordTimes|times?|timestamps?)(_?id)?"/i;
const ROAD_SIGNS = /"(highway|one_?way|max_?speed|fclass)"/i;

/** Whether a path names a road network and not traces. GeoJSON can be either, and is judged by its start. */
export async function looksLikeNetwork(path: string, options: InputOptions): Promise<boolean> {
  // A pipe cannot be read twice, and a folder stands for traces.
  if (!isFile(path)) return false;
  return InputFile.use(path, options, async ({ kind, opening }) => {
    if (kind !== 'json') return NETWORK_KINDS.includes(kind);
    const lineCount = opening.match(/LineString"/g)?.length ?? 0;
    return lineCount > 0 && (ROAD_SIGNS.test(opening) || (lineCount > 1 && !TRACE_SIGNS.test(opening)));
  });
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
