import { lineOf, LinkIndex, wholeEdge } from '@roadweave/roadgraph';
import type { PanelLayout, RoutePanel } from '@roadweave/viewer';
import type { Network } from './network.js';

/** Draws each trace with its route and the roads around it, and returns the SVG document. */
export async function drawMatches(
  { graph }: Network,
  matches: readonly RoutePanel[],
  layout?: PanelLayout,
): Promise<string> {
  const { routePicture } = await import('@roadweave/viewer');
  const index = new LinkIndex(graph);
  const lineOfLink = (link: number): Float64Array => lineOf(graph, [wholeEdge(graph, 2 * link)]);
  return routePicture(
    matches,
    (lon, lat, radiusMetres) => index.near(lon, lat, radiusMetres).map(lineOfLink),
    layout,
  );
}
