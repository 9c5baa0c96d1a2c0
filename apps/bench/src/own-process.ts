import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** What a process has used. */
export interface Usage {
  cpuSeconds: number;
  peakBytes: number;
}

export function usageSoFar(): Usage {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  return { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakBytes: 1024 * maxRSS };
}

/** Runs a hidden command of this program, so that its time and memory are its own, and parses the JSON that it prints. */
export async function inOwnProcess<Result>(...words: string[]): Promise<Result> {
  const { stdout } = await promisify(execFile)(process.execPath, [process.argv[1], ...words]);
  return JSON.parse(stdout) as Result;
}
