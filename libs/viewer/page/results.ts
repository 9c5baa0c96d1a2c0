import type { ChangeView, ReportView, TraceView } from '../src/map/views.js';

/** What the page shows, whether it came in a report or from a server. */
export interface Results extends Omit<ReportView, 'network'> {
  /** By road id. */
  roadNames: ReadonlyMap<string, string>;
}

/** A row of the list. */
export type Item = TraceView | ChangeView;

export const isChange = (item: Item): item is ChangeView => 'feature' in item;

/** Below this, a whole part is drawn as doubtful. */
export const SURE_CONFIDENCE = 0.8;

export const lengthMetresOf = ({ parts }: TraceView): number =>
  parts.reduce((metres, { properties }) => metres + properties.lengthMetres, 0);
