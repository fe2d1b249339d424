// A process that gives one document's thread a heap of its own, and passes its messages on.
import type { WorkerRequest } from '../document/worker/protocol';
import { startThread } from './thread';

const thread = startThread(process.argv[2], (event) => process.parentPort.postMessage(event));
process.parentPort.on('message', ({ data }) => thread.post(data as WorkerRequest));
