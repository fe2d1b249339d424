// Telling a file's format may mean unpacking it, which the main thread must not wait for.
import fs from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import type { Both } from '../../analysis/diff/both';
import { locate } from '../open/locate';

function asComparable(files: Both<string>): Both<string> | undefined {
  try {
    const [first, second] = files.map(locate);
    if (first.format !== second.format || first.path === second.path) return undefined;
    const isFirstNewer = fs.statSync(first.path).mtimeMs > fs.statSync(second.path).mtimeMs;
    return isFirstNewer ? [second.path, first.path] : [first.path, second.path];
  } catch {
    // Opening each says what is wrong with it.
    return undefined;
  }
}

parentPort?.postMessage(asComparable(workerData as Both<string>));
