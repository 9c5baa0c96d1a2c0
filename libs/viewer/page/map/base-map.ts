import type { Map as MapLibre } from 'maplibre-gl';
import { byId, confirmed } from '../dom.js';
import { showProblem } from '../messages.js';

const SUGGESTED_TILES = 'https://tile.openstreetmap.org/{z}/{x}/{y}.png';
/** What the page's Content-Security-Policy lets through, with a place for each tile's numbers. */
const TILE_ADDRESS =
  /^(?=.*\{z\})(?=.*\{x\})(?=.*\{y\})(https:\/\/\S+|http:\/\/(localhost|127\.0\.0\.1)[:/]\S+)$/;
const ID = 'base-map';

export const OSM_CREDIT =
  '© <a href="https://www.openstreetmap.org/copyright" target="_blank" rel="noreferrer">OpenStreetMap</a> contributors';

/** Makes the button ask for consent, each time and never from the page's address, and then draw raster tiles. */
export function offerBaseMap(map: MapLibre): void {
  const [button, input] = [byId(ID), byId<HTMLInputElement>('tiles')];
  input.value = SUGGESTED_TILES;
  input.oninput = () =>
    input.setCustomValidity(
      TILE_ADDRESS.test(input.value.trim()) ? '' : 'Give an https address with {z}, {x} and {y} in it.',
    );
  map.on('error', (event) => {
    if ('sourceId' in event && event.sourceId === ID) showProblem('Some tiles of the base map did not load.');
    else console.error(event.error);
  });

  button.onclick = async () => {
    if (map.getLayer(ID)) {
      map.removeLayer(ID).removeSource(ID);
    } else if (await confirmed(byId('base-map-dialog'))) {
      const tiles = input.value.trim();
      const attribution = /openstreetmap|\bosm\b/.test(tiles) ? OSM_CREDIT : '';
      map.addSource(ID, { type: 'raster', tiles: [tiles], tileSize: 256, maxzoom: 19, attribution });
      map.addLayer({ id: ID, source: ID, type: 'raster', paint: { 'raster-opacity': 0.7 } }, 'roads');
    }
    button.setAttribute('aria-pressed', String(map.getLayer(ID) !== undefined));
  };
}
