import fs from 'node:fs';
import { writeAll } from '../export/files/streams';
import { writeError } from '../export/files/write-output';

const STDOUT = 1;

/** Node's own stream drops the rest of a write that a filling disk takes only a part of. */
export function print(content: string | Uint8Array): void {
  if (!fs.fstatSync(STDOUT).isFile()) return void process.stdout.write(content);
  try {
    writeAll(STDOUT, content);
  } catch (error) {
    process.stdout.emit('error', error);
  }
}

/** Calls back for the first failure only, and not where a reader such as `head` has had enough. */
export function onStdoutError(report: (message: string) => void): void {
  let hasFailed = false;
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || hasFailed) return;
    hasFailed = true;
    report(writeError('to standard output', error).message);
  });
}
