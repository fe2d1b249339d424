import { Worker } from 'node:worker_threads';
import type { WorkerReply, WorkerRequest } from '../document/worker/protocol';
import { reasonOf } from '../io/input-error';

/** A worker that outgrows its heap ends alone, and the app lives on. */
const RESOURCE_LIMITS = { maxOldGenerationSizeMb: 3500, maxYoungGenerationSizeMb: 96 };

export type WorkerEvent = WorkerReply | { readonly type: 'exit'; readonly reason: string };

/** A document's worker, in this process or in another. */
export interface WorkerHandle {
  post(request: WorkerRequest): void;
  terminate(): void;
}

export function startThread(script: string, onEvent: (event: WorkerEvent) => void): WorkerHandle {
  const worker = new Worker(script, { resourceLimits: RESOURCE_LIMITS });
  let reason = 'the thread that held it ended unexpectedly';
  worker.on('message', onEvent);
  worker.on('error', (error: NodeJS.ErrnoException) => {
    reason =
      error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? 'it needs too much memory' : reasonOf(error);
  });
  worker.on('exit', () => onEvent({ type: 'exit', reason }));
  return {
    post: (request) => worker.postMessage(request),
    terminate: () => void worker.terminate(),
  };
}
