import { InputError, type Road, type Trace, type TraceMatch } from '@roadweave/core';
import { readNetwork, readShared, writeWhole } from '@roadweave/formats';
import { Matcher, type MatchOptions } from '@roadweave/matcher';
import {
  buildGraph,
  GraphBuilder,
  PROFILE_NAMES,
  type ProfileName,
  RoadGraph,
  verifyPreparedFile,
} from '@roadweave/roadgraph';
import { checkMatchOptions } from './check-options.js';

/** Options of {@link openNetwork}. */
export interface NetworkOptions {
  /** Who travels. Default: the one that a prepared file was made for, else `car`. */
  profile?: ProfileName;
}

export const isPreparedName = (path: string): boolean => /\.rwn$/i.test(path);

/** A road network that is ready for matching. */
export class Network {
  private matcher?: Matcher;

  /** @internal */
  constructor(
    /** @internal */
    readonly graph: RoadGraph,
    /** The file that it was read from, if any. */
    readonly file?: string,
  ) {}

  get profile(): ProfileName {
    return this.graph.profile;
  }

  /** The number of roads that the profile can use. */
  get roadCount(): number {
    return this.graph.roadCount;
  }

  /** Matches one trace on the calling thread. For files and large batches, use {@link matchFiles}. */
  match(trace: Trace, options: MatchOptions = {}): TraceMatch {
    checkMatchOptions(options);
    return (this.matcher ??= new Matcher(this.graph)).match(trace, options);
  }

  /** Writes the prepared `.rwn` file, which {@link openNetwork} opens at once. */
  async save(path: string): Promise<void> {
    checkPreparedName(path);
    await writeWhole(path, new Uint8Array(this.graph.bytes));
  }
}

/**
 * Opens a prepared `.rwn` file, or reads OSM PBF, OSM XML or GeoJSON, gzipped or not.
 *
 * @throws InputError if the file is unusable, or was prepared for another profile.
 */
export async function openNetwork(path: string, { profile }: NetworkOptions = {}): Promise<Network> {
  checkProfile(profile);
  if (!isPreparedName(path)) {
    const builder = new GraphBuilder(profile ?? 'car');
    await readNetwork(path, builder.sink);
    return new Network(builder.build(path), path);
  }
  const bytes = readShared(path);
  verifyPreparedFile(bytes, path);
  const graph = new RoadGraph(bytes);
  if (profile && profile !== graph.profile) {
    throw new InputError(`it was prepared for the ${graph.profile} profile; prepare one for ${profile}`, {
      file: path,
    });
  }
  return new Network(graph, path);
}

/** Reads a network and saves it as a prepared file. A wrong name is refused before the work is done. */
export async function prepareNetwork(
  path: string,
  output: string,
  options?: NetworkOptions,
): Promise<Network> {
  checkPreparedName(output);
  const network = await openNetwork(path, options);
  await network.save(output);
  return network;
}

/** Makes a network of roads that are already in memory. */
export function networkOf(roads: Iterable<Road>, { profile }: NetworkOptions = {}): Network {
  checkProfile(profile);
  return new Network(buildGraph(roads, { profile }));
}

function checkPreparedName(path: string): void {
  if (!isPreparedName(path)) {
    throw new InputError("a prepared network's name must end in .rwn", { file: path });
  }
}

function checkProfile(profile: ProfileName | undefined): void {
  if (profile === undefined || PROFILE_NAMES.includes(profile)) return;
  throw new InputError(`there is no profile "${profile}"; choose from ${PROFILE_NAMES.join(', ')}`);
}
