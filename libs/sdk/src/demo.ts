import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '@roadweave/core';
import { readTraces, writeWhole } from '@roadweave/formats';
import { roadsToGeoJson } from '@roadweave/roadgraph';
import { generateTown } from '@roadweave/simulate';
import type { MatchSummary } from './batch/summary.js';
import { drawMatches } from './draw-matches.js';
import { matchFiles } from './match-files.js';
import { type Network, openNetwork } from './network.js';
import { scoreRoutes } from './score-route.js';
import { makeFolder, simulateFiles } from './simulate-files.js';

/** What the demo did. */
export interface DemoResult {
  roadCount: number;
  periodSeconds: number;
  sigmaMetres: number;
  summary: MatchSummary;
  /** Route accuracy against the simulated truth, from 0 to 1. */
  accuracy: number;
  /** The path of the picture. */
  report: string;
}

const DRIVES = { count: 200, periodSeconds: 10, sigmaMetres: 8 };
const MARKER_NAME = '.roadweave-demo';
const DRAWN_DRIVES = 6;

/** Generates a town and drives through it, matches them, and scores and draws the result, all in one folder. */
export async function runDemo(folder: string): Promise<DemoResult> {
  const [town, output, points, roads, totals, stops, report, ...simulated] = [
    'town.geojson',
    'routes.geojson',
    'points.csv',
    'roads.csv',
    'totals.csv',
    'stops.csv',
    'report.svg',
    'traces.csv',
    'truth.geojson',
  ].map((name) => join(folder, name));
  // Names such as traces.csv are common, so only an earlier demo's files are replaced.
  const marker = join(folder, MARKER_NAME);
  const file = [town, output, points, roads, totals, stops, report, ...simulated].find(existsSync);
  if (file && !existsSync(marker))
    throw new InputError('the demo would replace this file; choose another folder', { file });
  await makeFolder(folder);
  await writeWhole(marker, '"roadweave demo" made this folder, and replaces its files when run again.\n');

  await writeWhole(town, JSON.stringify(roadsToGeoJson(generateTown())));
  const network = await openNetwork(town);
  const { traces, truth } = await simulateFiles(network, folder, DRIVES);
  const summary = await matchFiles(network, [traces], {
    output,
    points,
    roads,
    totals,
    stops,
    stopMinutes: 0.5,
  });
  const { mean } = await scoreRoutes(truth, output);
  await writeWhole(report, await drawFirstDrives(network, traces));
  return { ...DRIVES, roadCount: network.roadCount, summary, accuracy: mean, report };
}

async function drawFirstDrives(network: Network, file: string): Promise<string> {
  const store = await readTraces([file]);
  const traces = [...store.traces()].slice(0, DRAWN_DRIVES);
  store.close();
  return drawMatches(
    network,
    traces.map((trace) => ({ trace, match: network.match(trace) })),
  );
}
