import { byId, element, fill } from './dom.js';
import { startMap } from './map/start-map.js';
import { showProblem, showStatus } from './messages.js';
import { readReport } from './sources/read-report.js';
import { onDrop } from './sources/drop.js';
import { useServer } from './sources/use-server.js';
import { Viewer } from './viewer.js';

async function start(): Promise<void> {
  showStatus('Loading…');
  const data = document.getElementById('report');
  const [map, report] = await Promise.all([
    startMap(byId('map')).catch(explainMissingMap),
    data && readReport(data.textContent),
  ]);
  const viewer = new Viewer(map);
  if (!report) return useServer(viewer, map);

  const { network, ...results } = report;
  viewer.showNetwork(network, 'The report leaves out distant roads.');
  viewer.showResults({ ...results, roadNames: new Map(network.roads.map(({ id, name }) => [id, name])) });
  onDrop(
    () => showProblem('A report cannot match new traces. Run "roadweave serve", and drop them on its page.'),
    { invites: false },
  );
}

function explainMissingMap(error: unknown): undefined {
  console.error(error);
  fill(byId('map'), [element('p', {}, 'The map needs WebGL 2, which this browser lacks or has turned off.')]);
  byId('map').removeAttribute('aria-busy');
  byId('colouring').parentElement?.setAttribute('hidden', '');
}

start()
  .catch(showProblem)
  .finally(() => showStatus(''));
