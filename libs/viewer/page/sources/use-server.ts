import type { Map as MapLibre } from 'maplibre-gl';
import type { Box } from '../../src/map/views.js';
import { byId } from '../dom.js';
import { clearProblems, showProblem, showStatus } from '../messages.js';
import type { Viewer } from '../viewer.js';
import { grouped } from '../wording.js';
import { callServer } from './call-server.js';
import { onDrop } from './drop.js';
import { followRoads } from './follow-roads.js';
import { type MatchReply, resultsOf } from './match-reply.js';

interface NetworkReply {
  bounds: Box;
  profile: string;
  roads: number;
  limits: { maxMegabytes: number; maxFixes: number };
}

/** Shows the server's network, and has it match the files that the reader drops or chooses. */
export async function useServer(viewer: Viewer, map: MapLibre | undefined): Promise<void> {
  const { bounds, profile, roads, limits } = await callServer<NetworkReply>('v1/network');
  const [west, south, east, north] = bounds;
  viewer.frame([west, south, east < west ? east + 360 : east, north]);
  if (map) followRoads(map, (network) => viewer.showNetwork(network, 'Zoom in for more roads.'));

  let pending: AbortController | undefined;
  const match = async (files: File[]): Promise<void> => {
    if (files.length === 0) return;
    pending?.abort();
    const { signal } = (pending = new AbortController());
    const title = files[0].name + (files.length > 1 ? ` and ${files.length - 1} more` : '');
    clearProblems();
    showStatus(`Matching ${title}…`);
    try {
      const reply = await upload(files, limits.maxMegabytes, signal);
      viewer.showResults(resultsOf(reply, title));
      reply.warnings.forEach(showProblem);
    } catch (error) {
      if (!signal.aborted) showProblem(error);
    }
    if (!signal.aborted) showStatus('');
  };

  const input = byId<HTMLInputElement>('files');
  input.onchange = () => {
    void match([...(input.files ?? [])]);
    // Or choosing the same file again, once it is mended, would be no change.
    input.value = '';
  };
  onDrop(match);
  byId('open').onclick = byId('choose').onclick = () => input.click();
  byId('limits').textContent =
    `The network has ${grouped(roads)} roads for the ${profile} profile. ` +
    `The server takes ${limits.maxMegabytes} MB and ${grouped(limits.maxFixes)} fixes at a time.`;
  byId('open').hidden = byId('welcome').hidden = false;
}

function upload(files: File[], maxMegabytes: number, signal: AbortSignal): Promise<MatchReply> {
  // A browser that is refused in mid-upload often reports a broken connection, and not the reason.
  if (files.reduce((bytes, { size }) => bytes + size, 0) > 1e6 * maxMegabytes) {
    throw new Error(
      `This server takes ${maxMegabytes} MB at most. For more, use "roadweave match --report".`,
    );
  }
  const path = 'v1/match?fixes=true&traversals=true';
  if (files.length === 1) {
    const headers = { 'content-type': 'application/octet-stream' };
    const filename = new URLSearchParams({ filename: files[0].name });
    return callServer(`${path}&${filename}`, { method: 'POST', headers, body: files[0], signal });
  }
  const body = new FormData();
  for (const file of files) body.append('file', file);
  return callServer(path, { method: 'POST', body, signal });
}
