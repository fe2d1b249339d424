import path from 'node:path';
import { Worker } from 'node:worker_threads';
import type { DocumentApi } from '../contract/document-api';
import type { Answer, DocumentId } from '../contract/shell-api';
import type { Opening, WorkerReply, WorkerRequest } from '../document/protocol';
import { causeOf } from '../io/input-error';
import { REHEARSAL_MODEL } from './resources';

const WORKER = path.join(import.meta.dirname, 'worker.js');

/** A worker that outgrows its heap ends alone, and the app lives on. */
const RESOURCE_LIMITS = { maxOldGenerationSizeMb: 3500, maxYoungGenerationSizeMb: 96 };

/** The next worker starts this long after a file is read, so as not to compete with its picture. */
const WARM_UP_DELAY_MS = 2000;

let latestId: DocumentId = 0;
let spare: DocumentHost | undefined;

export function warmHostLater(): void {
  setTimeout(keepHostWarm, WARM_UP_DELAY_MS);
}

/** Starts a worker ahead of need, so that opening a file does not wait for one. */
export function keepHostWarm(): void {
  if (spare) return;
  spare = new DocumentHost();
  spare.rehearse(REHEARSAL_MODEL);
}

export function takeHost(): DocumentHost {
  const host = spare ?? new DocumentHost();
  spare = undefined;
  return host;
}

/** The main thread's end of the worker that holds one document. */
export class DocumentHost {
  readonly id: DocumentId = ++latestId;
  /** Called if the worker dies after its document has opened. */
  onDeath?: (cause: string) => void;

  private readonly worker = new Worker(WORKER, { resourceLimits: RESOURCE_LIMITS });
  private readonly questions = new Map<number, (answer: Answer) => void>();
  private latestQuestion = 0;
  private opening?: { settle(opening: Opening): void; onProgress(fraction: number): void };
  private causeOfEnd: string | undefined;

  constructor() {
    this.worker.on('message', (reply: WorkerReply) => this.receive(reply));
    this.worker.on('error', (error: NodeJS.ErrnoException) => {
      const isFull = error.code === 'ERR_WORKER_OUT_OF_MEMORY';
      const cause = isFull ? 'it needs too much memory' : causeOf(error);
      this.end(cause);
      this.onDeath?.(cause);
    });
  }

  rehearse(target: string): void {
    this.post({ type: 'rehearse', target });
  }

  open(target: string, onProgress: (fraction: number) => void): Promise<Opening> {
    return new Promise((settle) => {
      if (this.causeOfEnd) return settle({ type: 'refused', cause: this.causeOfEnd, choices: [] });
      this.opening = { settle, onProgress };
      this.post({ type: 'open', target });
    });
  }

  ask(method: keyof DocumentApi, args: readonly unknown[]): Promise<Answer> {
    return new Promise((settle) => {
      const id = ++this.latestQuestion;
      this.questions.set(id, settle);
      this.post({ type: 'call', id, method, args });
    });
  }

  /** Stops whatever the worker is doing, and frees all that it holds. */
  close(): void {
    this.end('it was closed');
    void this.worker.terminate();
  }

  private end(cause: string): void {
    this.causeOfEnd = cause;
    this.opening?.settle({ type: 'refused', cause, choices: [] });
    for (const settle of this.questions.values()) settle({ kind: 'stale' });
    this.questions.clear();
  }

  private post(request: WorkerRequest): void {
    this.worker.postMessage(request);
  }

  private receive(reply: WorkerReply): void {
    if (reply.type === 'progress') {
      this.opening?.onProgress(reply.fraction);
    } else if (reply.type === 'answer') {
      this.questions.get(reply.id)?.(reply.answer);
      this.questions.delete(reply.id);
    } else {
      this.opening?.settle(reply);
    }
  }
}
