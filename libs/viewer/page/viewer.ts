import type { Map as MapLibre } from 'maplibre-gl';
import type { Box, RoadsView } from '../src/map/views.js';
import { byId, fill, Switch } from './dom.js';
import { download } from './download.js';
import { type Camera, MapView, type Scene } from './map/map-view.js';
import { boxOf, boxOfRoutes, linesOf } from './map/shapes.js';
import { changeDetails } from './panel/change-details.js';
import { ItemList } from './panel/item-list.js';
import { traceDetails } from './panel/trace-details.js';
import { isChange, type Item, type Results } from './results.js';

/** Keeps the list, the details, the map and the page's address on the same results and the same item. */
export class Viewer {
  private results?: Results;
  private network?: RoadsView;
  private picked?: Item;
  /** Where the map was before an item was picked. */
  private listCamera?: Camera;
  private readonly view?: MapView;
  private readonly colouring = new Switch<Scene['colouring']>(byId('colouring'), () => this.draw());
  private readonly list = new ItemList({
    onChange: () => this.draw(),
    onPick: (item) => this.pick(item),
    onHover: (item) => this.view?.hover(item),
  });

  /** @param map - Without one, the list and the details still work. */
  constructor(map: MapLibre | undefined) {
    this.view = map && new MapView(map, (item) => this.pick(item));
    byId('back').onclick = () => this.pick(undefined);
    byId('previous').onclick = () => this.step(-1);
    byId('next').onclick = () => this.step(1);
    byId('download').onclick = () => this.downloadAll();
    addEventListener('popstate', () => this.open(this.itemInAddress()));
    addEventListener('keydown', (event) => this.press(event));
  }

  /** @param ifPartial - What to say if some roads are left out. */
  showNetwork(network: RoadsView, ifPartial: string): void {
    byId('roads-note').textContent = network.complete || !this.view ? '' : ifPartial;
    this.network = network;
    this.draw();
  }

  showResults(results: Results): void {
    this.results = results;
    this.picked = undefined;
    document.title = `${results.title} · roadweave`;
    byId('welcome').hidden = true;
    byId('download').hidden = this.colouring.group.hidden = false;
    this.list.show(results);

    const { traces, changes } = results;
    const item = this.itemInAddress() ?? (traces.length === 1 && !changes ? traces[0] : undefined);
    this.view?.frame(boxOf(changes?.shown.flatMap(linesOf) ?? []) ?? boxOfRoutes(traces), false);
    this.open(item, false);
  }

  frame(box: Box): void {
    this.view?.frame(box, false);
  }

  private pick(item: Item | undefined): void {
    history.pushState(null, '', `#${item ? addressOf(item) : ''}`);
    this.open(item);
  }

  private open(item: Item | undefined, animate = true): void {
    const { results, list, view, picked: left } = this;
    if (!results) return;
    this.picked = item;
    byId('overview').hidden = item !== undefined;
    byId('details').hidden = item === undefined;
    if (item && !list.items.includes(item)) list.turnTo(isChange(item) ? 'changes' : 'traces');
    this.draw();
    if (!item) {
      if (!left) return;
      list.focus(left);
      return view?.returnTo(this.listCamera);
    }
    if (!left) this.listCamera = view?.camera();

    const place = list.items.indexOf(item);
    byId('place').textContent = `${place + 1} of ${list.items.length}`;
    byId<HTMLButtonElement>('previous').disabled = place === 0;
    byId<HTMLButtonElement>('next').disabled = place === list.items.length - 1;
    fill(
      byId('facts'),
      isChange(item)
        ? changeDetails(item, this.network?.isOsm ?? false)
        : traceDetails(item, results.roadNames, (line) => view?.frame(boxOf([line]))),
    );
    byId('details').scrollTop = 0;
    if (!left && animate) byId('back').focus();
    view?.frame(boxOf(linesOf(item)), animate);
  }

  private step(by: number): void {
    const { items } = this.list;
    const item = items[this.picked ? items.indexOf(this.picked) + by : 0];
    if (item) this.pick(item);
  }

  private draw(): void {
    const { results, network, picked } = this;
    this.view?.draw({
      results,
      network,
      picked,
      all: this.list.all,
      listed: this.list.items,
      colouring: this.colouring.value,
    });
  }

  private downloadAll(): void {
    if (!this.results) return;
    const { traces, changes, batch } = this.results;
    if (changes && this.list.tabs.value === 'changes') {
      download(changes.shown, changes.shown.length < changes.count ? 'strongest-changes' : 'changes');
    } else {
      download(traces, traces.length < batch.traces ? 'least-confident-routes' : 'routes');
    }
  }

  private itemInAddress(): Item | undefined {
    const items = [...(this.results?.traces ?? []), ...(this.results?.changes?.shown ?? [])];
    const address = new URLSearchParams(location.hash.slice(1)).toString();
    return address === '' ? undefined : items.find((item) => addressOf(item) === address);
  }

  private press({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): void {
    if (ctrlKey || metaKey || altKey || (target as Element).closest('input, select, dialog')) return;
    if (key === 'j' || key === 'k') this.step(key === 'j' ? 1 : -1);
    else if (key === 'Escape' && this.picked) this.pick(undefined);
  }
}

function addressOf(item: Item): string {
  const [name, id] = isChange(item)
    ? [item.feature.properties.change, item.feature.properties.road]
    : ['trace', item.id];
  return new URLSearchParams({ [name]: id }).toString();
}
