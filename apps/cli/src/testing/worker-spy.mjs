// Preloaded into a worker, it sees each chunk on its way to a thread, and so can stop a test at an exact place.
import { appendFileSync } from 'node:fs';
import { isMainThread, MessagePort } from 'node:worker_threads';

const { log, holdAfter = Infinity, dieOn } = JSON.parse(process.env.WORKER_SPY);
const { postMessage } = MessagePort.prototype;
let count = 0;

if (isMainThread) {
  MessagePort.prototype.postMessage = function (message, ...rest) {
    const ids = Array.isArray(message?.task) && message.task.map(({ id }) => id);
    if (ids && ids.includes(dieOn)) process.kill(process.pid, 'SIGKILL');
    const isHeld = ids && ++count > holdAfter;
    if (ids) appendFileSync(log, `${isHeld ? 'held' : 'matched'} ${ids[0]}\n`);
    if (!isHeld) postMessage.call(this, message, ...rest);
  };
}
