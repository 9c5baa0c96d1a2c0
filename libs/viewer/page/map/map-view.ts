import type { Feature } from 'geojson';
import {
  type CameraOptions,
  type GeoJSONSource,
  type Map as MapLibre,
  type MapMouseEvent,
  Popup,
} from 'maplibre-gl';
import type { Box, RoadsView } from '../../src/map/views.js';
import { byId, fill } from '../dom.js';
import { isChange, type Item, type Results } from '../results.js';
import { OSM_CREDIT } from './base-map.js';
import type { Source } from './layers.js';
import { shapesLegend, trafficLegend } from './legend.js';
import { doubtCard, fixCard, passCard, roadCard } from './popups.js';
import { itemShapes, overviewShapes, roadShapes } from './shapes.js';
import { type Measure, Traffic } from './traffic.js';

/** What the map is to show. */
export interface Scene {
  results?: Results;
  network?: RoadsView;
  /** The rows of the list. */
  listed: readonly Item[];
  picked?: Item;
  colouring: 'routes' | Measure;
}

export type Camera = Pick<CameraOptions, 'center' | 'zoom'>;

const OVERVIEW_LAYERS = ['markers', 'new-lines', 'old-lines', 'off-roads', 'doubts', 'routes'];
/** A click goes to the first of these that has something near it. */
const CLICKABLE_LAYERS = ['fixes', 'picked-doubts', 'passes', ...OVERVIEW_LAYERS, 'traffic', 'roads'];
const REACH_PIXELS = [2, 10];
const MOVE_MS = 450;
const CLOSEST_FRAMING_ZOOM = 17.5;

/** Draws scenes, and answers clicks on them. */
export class MapView {
  private scene: Scene = { listed: [], colouring: 'routes' };
  private traffic = new Traffic([]);
  private readonly popup = new Popup({ maxWidth: '320px', closeOnClick: false });

  constructor(
    private readonly map: MapLibre,
    private readonly onPick: (item: Item) => void,
  ) {
    map.on('click', (event) => this.click(event));
    map.on('mouseenter', ['fixes', 'markers'], () => (map.getCanvas().style.cursor = 'pointer'));
    map.on('mouseleave', ['fixes', 'markers'], () => (map.getCanvas().style.cursor = ''));
  }

  /** Sends only what has changed to the map's worker, since a batch takes it a while. */
  draw(scene: Scene): void {
    const last = this.scene;
    const changed = (...keys: (keyof Scene)[]): boolean => keys.some((key) => scene[key] !== last[key]);
    const { results, network, listed, picked, colouring } = (this.scene = scene);
    const roads = network?.roads ?? [];

    if (changed('results')) this.traffic = new Traffic(results?.traffic ?? []);
    if (changed('picked')) this.put('picked', picked ? itemShapes(picked) : []);
    if (changed('network')) {
      this.source('roads').attribution = network?.isOsm ? OSM_CREDIT : '';
      this.put('roads', roadShapes(roads));
    }
    if (changed('results', 'network', 'colouring')) {
      this.put('traffic', colouring === 'routes' ? [] : this.traffic.shapes(roads, colouring));
    }
    if (changed('listed')) this.put('overview', overviewShapes(listed));
    if (changed('results', 'listed', 'picked', 'colouring')) {
      this.popup.remove();
      this.hover(undefined);
    }
    const visibility = colouring === 'routes' && !picked ? 'visible' : 'none';
    for (const layer of OVERVIEW_LAYERS) this.map.setLayoutProperty(layer, 'visibility', visibility);
    fill(byId('legend'), this.legend());
  }

  hover(item: Item | undefined): void {
    this.put('hovered', item ? overviewShapes([item]) : []);
  }

  frame(box: Box | undefined, animate = true): void {
    if (!box) return;
    const { clientWidth, clientHeight } = this.map.getContainer();
    // The margin keeps clear of the buttons and the legend, unless the map is too small for that.
    const padding = Math.min(64, clientWidth / 5, clientHeight / 6);
    this.map.fitBounds(box, {
      padding,
      maxZoom: CLOSEST_FRAMING_ZOOM,
      animate,
      duration: MOVE_MS,
      linear: true,
    });
  }

  camera(): Camera {
    return { center: this.map.getCenter(), zoom: this.map.getZoom() };
  }

  returnTo(camera: Camera = {}): void {
    this.map.easeTo({ ...camera, duration: MOVE_MS });
  }

  private source(id: Source): GeoJSONSource {
    return this.map.getSource(id) as GeoJSONSource;
  }

  private put(id: Source, features: Feature[]): void {
    void this.source(id).setData({ type: 'FeatureCollection', features });
  }

  private legend(): HTMLElement[] {
    const { listed, picked, colouring } = this.scene;
    if (colouring !== 'routes') return trafficLegend(colouring, this.traffic.classes[colouring]);
    if (picked) return shapesLegend(isChange(picked) ? 'change' : 'trace');
    return listed.length === 0 ? [] : shapesLegend(isChange(listed[0]) ? 'changes' : 'traces');
  }

  private click({ point: { x, y }, lngLat }: MapMouseEvent): void {
    this.popup.remove();
    for (const layer of CLICKABLE_LAYERS) {
      for (const reach of REACH_PIXELS) {
        const [hit] = this.map
          .queryRenderedFeatures(
            [
              [x - reach, y - reach],
              [x + reach, y + reach],
            ],
            { layers: [layer] },
          )
          .filter(({ properties }) => properties.role !== 'unsure' || 'item' in properties);
        if (!hit) continue;
        const item = this.scene.listed[hit.properties.item];
        if (item) return this.onPick(item);
        const card = this.cardFor(hit.properties);
        if (card) this.popup.setLngLat(lngLat).setDOMContent(card).addTo(this.map);
        return;
      }
    }
  }

  private cardFor({ role, at, id }: { role?: string; at?: number; id?: string }): HTMLElement | undefined {
    const { results, network, picked } = this.scene;
    if (role === 'road') {
      const road = network?.roads.find((one) => one.id === id);
      return road && roadCard(road, this.traffic.on(road.id), network?.isOsm ?? false);
    }
    if (!picked || !results || at === undefined) return undefined;
    if (isChange(picked)) return passCard(picked.passes[at]);
    return role === 'fix' ? fixCard(picked.fixes[at], results.roadNames) : doubtCard(picked.doubts[at]);
  }
}
