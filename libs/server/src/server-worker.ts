import { workerData } from 'piscina';
import { startWorker, type Task, type WorkerData } from './work/worker.js';

const perform = await startWorker(workerData as WorkerData);

export default (task: Task): unknown => perform(task);
