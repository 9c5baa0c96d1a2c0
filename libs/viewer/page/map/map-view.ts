import type { Feature } from 'geojson';
import {
  type CameraOptions,
  type FilterSpecification,
  type GeoJSONSource,
  type Map as MapLibre,
  type MapMouseEvent,
  Popup,
} from 'maplibre-gl';
import type { Box, RoadsView } from '../../src/map/views.js';
import { byId, fill } from '../dom.js';
import { isChange, type Item, type Results } from '../results.js';
import { OSM_CREDIT } from './base-map.js';
import { layers, type Source } from './layers.js';
import { shapesLegend, trafficLegend } from './legend.js';
import { doubtCard, fixCard, passCard, roadCard } from './popups.js';
import { itemShapes, overviewShapes, roadShapes } from './shapes.js';
import { type Measure, Traffic } from './traffic.js';

/** What the map is to show. */
export interface Scene {
  results?: Results;
  network?: RoadsView;
  /** All that the list's tab has, and those of them that pass its search. */
  all: readonly Item[];
  listed: readonly Item[];
  picked?: Item;
  colouring: 'routes' | Measure;
}

export type Camera = Pick<CameraOptions, 'center' | 'zoom'>;

const OVERVIEW_LAYERS = ['markers', 'pins', 'new-lines', 'old-lines', 'off-roads', 'doubts', 'routes'];
/** A click goes to the first of these that has something near it. */
const CLICKABLE_LAYERS = ['fixes', 'picked-doubts', 'passes', ...OVERVIEW_LAYERS, 'traffic', 'roads'];
const REACH_PIXELS = [2, 10];
const MOVE_MS = 450;
const CLOSEST_FRAMING_ZOOM = 17.5;

/** Draws scenes, and answers clicks on them. */
export class MapView {
  private scene: Scene = { all: [], listed: [], colouring: 'routes' };
  private readonly shapes = new Map<Source, Feature[]>();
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
    const { results, network, all, picked, colouring } = (this.scene = scene);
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
    if (changed('all')) this.put('overview', overviewShapes(all));
    if (changed('listed')) this.narrowOverview();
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
    const [side, end] = [Math.min(56, clientWidth / 10), Math.min(76, clientHeight / 5)];
    const padding = { left: side, right: side, top: end, bottom: end };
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
    this.shapes.set(id, features);
    void this.source(id).setData({ type: 'FeatureCollection', features });
  }

  /** A filter follows a search key by key, where new shapes would hold up the typing. */
  private narrowOverview(): void {
    const { all, listed } = this.scene;
    const kept = new Set(listed);
    const places = all.flatMap((item, place) => (kept.has(item) ? place : []));
    const isListed = listed.length === all.length || ['match', ['get', 'item'], [-1, ...places], true, false];
    for (const layer of layers()) {
      if (!OVERVIEW_LAYERS.includes(layer.id) || !('filter' in layer)) continue;
      this.map.setFilter(layer.id, ['all', layer.filter, isListed] as FilterSpecification);
    }
    // The more routes there are, the fainter each, so that the busy roads stand out.
    const opacity = Math.min(0.9, Math.max(0.3, 2.5 / Math.sqrt(listed.length)));
    this.map.setPaintProperty('routes', 'line-opacity', opacity);
  }

  private legend(): HTMLElement[] {
    const { picked, colouring } = this.scene;
    if (colouring !== 'routes') return trafficLegend(colouring, this.traffic.classes[colouring]);
    return shapesLegend(this.shapes.get(picked ? 'picked' : 'overview') ?? []);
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
        const item = this.scene.all[hit.properties.item];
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
    if (isChange(picked)) {
      const pass = picked.passes[at];
      const trace = results.traces.find((one) => one.id === pass.trace);
      return passCard(pass, trace && (() => this.onPick(trace)));
    }
    return role === 'fix' ? fixCard(picked.fixes[at], results.roadNames) : doubtCard(picked.doubts[at]);
  }
}
