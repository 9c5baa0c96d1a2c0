import type { ReportView } from '../../src/map/views.js';

/** Unpacks the data that `reportPage` put into the page. */
export function readReport(base64: string): Promise<ReportView> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}
