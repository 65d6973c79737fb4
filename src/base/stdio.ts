import fs from 'node:fs';
import { errorCode, unlessItFails } from './errors.ts';

// Node's own streams for standard input and output take several milliseconds to set up.

export function readInput(): string {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(65_536);
    const size = unlessItFails(() => whenReady(() => fs.readSync(0, chunk)));
    if (!size) return Buffer.concat(chunks).toString();
    chunks.push(chunk.subarray(0, size));
  }
}

export function write(fd: number, content: string | Uint8Array): void {
  for (let rest = Buffer.from(content); rest.length > 0; )
    rest = rest.subarray(whenReady(() => fs.writeSync(fd, rest)));
}

/** Retries on a non-blocking pipe. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
