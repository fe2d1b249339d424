// Devices, pipes and open descriptors, which are written into and never replaced.
import fs from 'node:fs';
import type { Job } from '../../contract/job';
import type { Fill } from '../../io/write';
import type { Destination } from './destination';

const RETRY_MS = 2;

export function* writeStream(destination: Destination, fill: Fill): Job<void> {
  // Opening a descriptor anew would lose its position in a file, and fails for a socket.
  const isOpen = destination.kind === 'descriptor';
  const handle = isOpen ? destination.descriptor : fs.openSync(destination.path, 'w');
  try {
    yield* fill((content) => writeAll(handle, content));
  } catch (error) {
    // A reader such as `head` may stop before the output does.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  } finally {
    if (!isOpen) fs.closeSync(handle);
  }
}

/** Waits while a pipe is full: Node makes the pipes of its standard streams non-blocking. */
export function writeAll(handle: number, content: string | Uint8Array): void {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  for (let written = 0; written < bytes.length;) {
    try {
      written += fs.writeSync(handle, bytes, written);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}
