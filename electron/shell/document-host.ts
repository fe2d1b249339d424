import path from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Answer, DocumentId, Ticket } from '../contract/shell-api';
import type {
  Opening,
  Task,
  Wanted,
  WorkerReply,
  WorkerRequest,
} from '../document/worker/protocol';
import { removeDrafts } from '../export/files/drafts';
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

interface Waiter<Result> {
  settle(result: Result): void;
  onProgress(fraction: number): void;
}

/** The main thread's end of the worker that holds one document. */
export class DocumentHost {
  readonly id: DocumentId = ++latestId;
  /** Called if the worker dies after its document has opened. */
  onDeath?: (cause: string) => void;

  private readonly worker = new Worker(WORKER, { resourceLimits: RESOURCE_LIMITS });
  private readonly tasks = new Map<Ticket, Waiter<Answer> & { task: Task }>();
  private opening?: Waiter<Opening>;
  private causeOfEnd: string | undefined;

  constructor() {
    this.worker.on('message', (reply: WorkerReply) => this.receive(reply));
    this.worker.on('error', (error: NodeJS.ErrnoException) => {
      const isFull = error.code === 'ERR_WORKER_OUT_OF_MEMORY';
      this.die(isFull ? 'it needs too much memory' : causeOf(error));
    });
    this.worker.on('exit', () => this.die('the thread that held it ended unexpectedly'));
  }

  rehearse(target: string): void {
    this.post({ type: 'rehearse', target });
  }

  open(wanted: Wanted, onProgress: (fraction: number) => void): Promise<Opening> {
    return new Promise((settle) => {
      if (this.causeOfEnd) return settle({ type: 'refused', cause: this.causeOfEnd, choices: [] });
      this.opening = { settle, onProgress };
      this.post({ type: 'open', ...wanted });
    });
  }

  ask(task: Task, onProgress: (fraction: number) => void): Promise<Answer> {
    return new Promise((settle) => {
      this.tasks.set(task.ticket, { task, settle, onProgress });
      this.post(task);
    });
  }

  cancel(ticket: Ticket): void {
    if (this.tasks.has(ticket)) this.post({ type: 'cancel', ticket });
  }

  /** Stops whatever the worker is doing, and frees all that it holds. */
  close(): void {
    void this.worker.terminate();
    this.end('it was closed');
  }

  private die(cause: string): void {
    if (this.causeOfEnd !== undefined) return;
    if (spare === this) spare = undefined;
    this.end(cause);
    this.onDeath?.(cause);
  }

  private end(cause: string): void {
    this.causeOfEnd = cause;
    this.opening?.settle({ type: 'refused', cause, choices: [] });
    for (const { task, settle } of this.tasks.values()) {
      if (task.type === 'save') this.abandonSave(task.target, task.draftId);
      const message = `the file was not saved: ${cause}`;
      settle(task.type === 'save' ? { kind: 'fault', message } : { kind: 'stale' });
    }
    this.tasks.clear();
  }

  /** At once, since the app may be quitting, and again for a draft that was just being created. */
  private abandonSave(target: string, draftId: string): void {
    removeDrafts(target, draftId);
    this.worker.once('exit', () => removeDrafts(target, draftId));
  }

  private post(request: WorkerRequest): void {
    this.worker.postMessage(request);
  }

  private receive(reply: WorkerReply): void {
    if (reply.type === 'progress') {
      const waiter = reply.ticket === undefined ? this.opening : this.tasks.get(reply.ticket);
      waiter?.onProgress(reply.fraction);
    } else if (reply.type === 'answer') {
      this.tasks.get(reply.ticket)?.settle(reply.answer);
      this.tasks.delete(reply.ticket);
    } else {
      this.opening?.settle(reply);
    }
  }
}
