import { once } from 'node:events';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Both } from '../analysis/diff/both';

const WORKER = path.join(import.meta.dirname, 'sides-worker.js');

/** Files as a comparison's sides, the older first, if they are two models of one format. */
export async function sidesOf(files: readonly string[]): Promise<Both<string> | undefined> {
  if (files.length !== 2) return undefined;
  const response = once(new Worker(WORKER, { workerData: files }), 'message');
  // Should the worker die, opening each file says what is wrong with it.
  const [sides] = await response.catch(() => []);
  return sides as Both<string> | undefined;
}
