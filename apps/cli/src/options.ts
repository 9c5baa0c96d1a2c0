import { InvalidArgumentError, Option } from 'commander';

export const NETWORK_HELP = 'OSM PBF or XML, GeoJSON lines, or a prepared .rwn file';
export const TRACES_HELP = 'CSV or GPX files, gzipped or not';

/** Parses a numeric option. Its range is the SDK's to check. */
export function parseNumber(text: string): number {
  if (text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Expected a number.');
}

export function profileOption(): Option {
  return new Option('--profile <name>', 'who travels: car, bus, bike or foot (default: car)');
}

export function threadsOption(): Option {
  const help = 'the results are the same for any number (default: one for each core)';
  return new Option('--threads <count>', help).argParser(parseNumber);
}
