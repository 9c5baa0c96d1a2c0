import { exec } from 'node:child_process';
import { promisify } from 'node:util';

/** Makes the process say its peak memory last of all. Threads load it too, and all report the one process. */
const REPORT_PEAK = `--import=data:text/javascript,${encodeURIComponent(
  'process.on("exit", () => console.error(process.resourceUsage().maxRSS))',
)}`;

/** Runs the `roadweave` that is on the path, as npm's scripts have it, and gives its peak memory in bytes. */
export async function runRoadweave(words: string, folder: string): Promise<number> {
  // A process inherits the peak of the one that it replaces, so a small shell must stay between us and it.
  const { stderr } = await promisify(exec)(`roadweave ${words} || exit`, {
    cwd: folder,
    env: { ...process.env, NODE_OPTIONS: REPORT_PEAK },
    maxBuffer: Infinity,
  });
  return 1024 * Number(stderr.trimEnd().split('\n').at(-1));
}
