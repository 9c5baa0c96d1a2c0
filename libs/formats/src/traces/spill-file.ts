import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { explainFileError } from '../files/file-error.js';

/** Scratch space on disk. It has no name, so nothing is left behind however the process ends. */
export class SpillFile {
  private readonly descriptor = inTemporaryFolder(() => {
    const privateFolder = mkdtempSync(join(tmpdir(), 'roadweave-'));
    try {
      return openSync(join(privateFolder, 'fixes'), 'wx+', 0o600);
    } finally {
      rmSync(privateFolder, { recursive: true });
    }
  });

  append(bytes: Uint8Array): void {
    inTemporaryFolder(() => writeFileSync(this.descriptor, bytes));
  }

  read(target: Uint8Array, startByte: number, byteCount: number): void {
    const bytesRead = inTemporaryFolder(() => readSync(this.descriptor, target, 0, byteCount, startByte));
    if (bytesRead !== byteCount) throw new Error(`Read ${bytesRead} of ${byteCount} spilled bytes.`);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

function inTemporaryFolder<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw explainFileError(error, `${tmpdir()} (the temporary folder; set TMPDIR to use another)`);
  }
}
