import { LngLatBounds, type Map as MapLibre } from 'maplibre-gl';
import type { RoadsView } from '../../src/map/views.js';
import { showProblem } from '../messages.js';
import { callServer } from './call-server.js';

/** On each side, this share of the view is loaded too, so that a small pan needs nothing new. */
const MARGIN_SHARE = 0.3;
/** Zooming in by this much calls for finer lines or, if some were left out, for more roads. */
const STALE_ZOOMS = { complete: 1.5, partial: 0.4 };

/** Loads the roads round the map's view, now and whenever it moves out of them. */
export function followRoads(map: MapLibre, show: (network: RoadsView) => void): void {
  let loaded: { box: LngLatBounds; staleZoom: number } | undefined;
  const load = async (): Promise<void> => {
    const [view, zoom] = [map.getBounds(), map.getZoom()];
    const corners = [view.getSouthWest(), view.getNorthEast()];
    if (loaded && zoom < loaded.staleZoom && corners.every((corner) => loaded?.box.contains(corner))) return;
    const box = withMargin(view);
    const network = await callServer<RoadsView>(`v1/roads?${queryOf(box)}`);
    loaded = { box, staleZoom: zoom + STALE_ZOOMS[network.complete ? 'complete' : 'partial'] };
    show(network);
  };
  // One request at a time: the moves that happen meanwhile are all served by the next.
  let queue = load().catch(showProblem);
  map.on('moveend', () => (queue = queue.then(load).catch(showProblem)));
}

function withMargin(view: LngLatBounds): LngLatBounds {
  const [west, south, east, north] = view.toArray().flat();
  const [lonMargin, latMargin] = [MARGIN_SHARE * (east - west), MARGIN_SHARE * (north - south)];
  return new LngLatBounds([
    [west - lonMargin, Math.max(-90, south - latMargin)],
    [east + lonMargin, Math.min(90, north + latMargin)],
  ]);
}

function queryOf(box: LngLatBounds): URLSearchParams {
  const isWholeTurn = box.getEast() - box.getWest() >= 360;
  return new URLSearchParams({
    west: String(isWholeTurn ? -180 : box.getSouthWest().wrap().lng),
    south: String(box.getSouth()),
    east: String(isWholeTurn ? 180 : box.getNorthEast().wrap().lng),
    north: String(box.getNorth()),
  });
}
