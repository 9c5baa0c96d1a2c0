import type { TraceView } from '../../src/map/views.js';
import { byId, fill, Switch } from '../dom.js';
import { type Item, lengthMetresOf, type Results } from '../results.js';
import { brief, counted, distance, grouped, percent } from '../wording.js';
import { figures, rowElement, rowOf } from './rows.js';

/** Rows are made as the reader scrolls to them. */
const ROWS_PER_PAGE = 100;
const BY_NAME = new Intl.Collator('en', { numeric: true });
const ORDERS: Record<string, (a: TraceView, b: TraceView) => number> = {
  confidence: (a, b) => a.confidence - b.confidence,
  length: (a, b) => lengthMetresOf(b) - lengthMetresOf(a),
  name: (a, b) => BY_NAME.compare(a.id, b.id),
};

type Tab = 'traces' | 'changes';

export interface ListListener {
  /** The tab, the search or the order has changed. */
  onChange(): void;
  onPick(item: Item): void;
  onHover(item: Item | undefined): void;
}

/** The batch's figures, and its traces or proposals to search and pick from. */
export class ItemList {
  /** All that the tab has. */
  all: Item[] = [];
  /** Those that pass the search, in the chosen order. */
  items: Item[] = [];
  readonly tabs = new Switch<Tab>(byId('tabs'), () => this.turnTo(this.tabs.value));
  private results?: Results;
  private readonly list = byId('list');
  private readonly more = byId('more');
  private readonly search = byId<HTMLInputElement>('search');
  private readonly order = byId<HTMLSelectElement>('order');

  constructor(private readonly listener: ListListener) {
    this.search.oninput = this.order.onchange = () => this.update();
    this.more.onclick = () => this.addRows();
    this.list.onpointerleave = () => listener.onHover(undefined);
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && this.addRows(), {
      root: byId('overview'),
      rootMargin: '600px',
    }).observe(this.more);
  }

  show(results: Results): void {
    const { title, batch, changes } = (this.results = results);
    byId('title').textContent = title;
    fill(
      byId('figures'),
      figures({
        [batch.traces === 1 ? 'trace' : 'traces']: brief(batch.traces),
        fixes: brief(batch.fixes),
        matched: percent(batch.matchedFixes / batch.fixes || 0),
        'on roads': distance(batch.roadMetres),
      }),
    );
    this.tabs.group.hidden = !changes;
    (this.tabs.group.lastElementChild as Element).textContent = `Proposals (${grouped(changes?.count ?? 0)})`;
    this.turnTo(changes ? 'changes' : 'traces');
  }

  /** Lists all that a tab has. */
  turnTo(tab: Tab): void {
    this.tabs.value = tab;
    this.search.value = '';
    this.update();
  }

  /** Puts the keyboard's focus on an item's row, and so scrolls to it. */
  focus(item: Item): void {
    const place = this.items.indexOf(item);
    while (this.list.childElementCount <= place) this.addRows();
    this.list.children[place]?.querySelector('button')?.focus();
  }

  private update(): void {
    if (!this.results) return;
    const { traces, changes } = this.results;
    const ofChanges = this.tabs.value === 'changes';
    const all = (this.all = ofChanges ? (changes?.shown ?? []) : traces);
    const sorted: Item[] = ofChanges ? all : traces.toSorted(ORDERS[this.order.value]);
    const query = this.search.value.trim().toLowerCase();
    this.items = query === '' ? sorted : sorted.filter((item) => wordsOf(item).includes(query));
    this.order.hidden = ofChanges;
    this.search.placeholder = ofChanges ? 'Road or kind' : 'Name or flag';
    byId('holding').textContent = [
      ofChanges ? changesHeld(this.results) : tracesHeld(this.results),
      query === '' ? '' : `The search finds ${grouped(this.items.length)}.`,
    ]
      .join(' ')
      .trim();
    this.list.replaceChildren();
    this.addRows();
    this.listener.onChange();
  }

  private addRows(): void {
    const { list, listener, items } = this;
    for (const item of items.slice(list.childElementCount, list.childElementCount + ROWS_PER_PAGE)) {
      const row = rowElement(rowOf(item), () => listener.onPick(item));
      row.onpointerenter = () => listener.onHover(item);
      list.append(row);
    }
    this.more.hidden = list.childElementCount === items.length;
  }
}

function wordsOf(item: Item): string {
  const { title, badge, tags = [] } = rowOf(item);
  const words = [badge, ...tags].map((tag) => tag?.text).filter((text) => !text?.endsWith('%'));
  return [title, ...words].join(' ').toLowerCase();
}

function tracesHeld({ traces, batch }: Results): string {
  if (traces.length === batch.traces) return '';
  return `This report holds the ${counted(traces.length, 'least confident trace')} that fit. The figures above, and the roads' counts and speeds, are of all ${grouped(batch.traces)} traces.`;
}

function changesHeld({ changes }: Results): string {
  if (!changes?.count) return 'The traces give no reason to change the map.';
  return changes.shown.length < changes.count
    ? `This report holds the strongest ${changes.shown.length}.`
    : '';
}
