import { element } from './dom.js';
import { isChange, type Item } from './results.js';

/** Saves traces or proposals as the GeoJSON that the command line writes. */
export function download(items: readonly Item[], name: string): void {
  const features = items.flatMap((item): object[] => (isChange(item) ? [item.feature] : item.parts));
  const text = JSON.stringify({ type: 'FeatureCollection', features });
  const href = URL.createObjectURL(new Blob([text], { type: 'application/geo+json' }));
  Object.assign(element('a'), { href, download: `${name}.geojson` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
