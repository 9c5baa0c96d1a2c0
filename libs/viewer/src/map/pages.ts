import { promisify } from 'node:util';
import type { ReportView } from './views.js';

/** Where the page takes its policy and a report's data. */
const SLOT = '<!--slot-->';

/** The map as one HTML page, for a roadweave server to serve. It asks that server for roads and matches. */
export async function mapPage(): Promise<string> {
  return filledPage("'self'", '');
}

/** The Content-Security-Policy header to serve {@link mapPage} with. */
export async function mapPagePolicy(): Promise<string> {
  return `${await policyOf("'self'")}; frame-ancestors 'none'`;
}

/** The map with its data, as one HTML file that needs no server. */
export async function reportPage(report: ReportView): Promise<string> {
  const { gzip } = await import('node:zlib');
  // Base64 has no character that HTML gives a meaning to, so users' text cannot leave this element.
  const data = (await promisify(gzip)(JSON.stringify(report), { level: 4 })).toString('base64');
  return filledPage('', `<script type="application/gzip" id="report">${data}</script>`);
}

async function filledPage(server: string, data: string): Promise<string> {
  const { html } = await import('#built-page');
  const policy = `<meta http-equiv="Content-Security-Policy" content="${await policyOf(server)}" />`;
  return html.replace(SLOT, () => policy + data);
}

/** Only the page's own script and style run, and it can call no other origin. Images are for a base map. */
async function policyOf(server: string): Promise<string> {
  const { scriptHash, styleHash } = await import('#built-page');
  return [
    "default-src 'none'",
    `script-src ${scriptHash}`,
    `style-src ${styleHash}`,
    'worker-src blob:',
    `connect-src blob: ${server}`.trim(),
    'img-src data: blob: https: http://localhost:* http://127.0.0.1:*',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
}
