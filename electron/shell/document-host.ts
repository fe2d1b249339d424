import path from 'node:path';
import { utilityProcess } from 'electron';
import type { ApiResponse, DocumentId, RequestId } from '../contract/shell-api';
import type { OpenResult, Task, OpenRequest } from '../document/worker/protocol';
import { removeDrafts } from '../export/files/drafts';
import { WARM_UP_MODELS } from './resources';
import { startThread, type WorkerEvent, type WorkerHandle } from './thread';

const WORKER = path.join(import.meta.dirname, 'worker.js');
const UTILITY_PROCESS = path.join(import.meta.dirname, 'utility-process.js');

/** The next worker starts this long after a file is read, so as not to compete with its picture. */
const WARM_UP_DELAY_MS = 2000;
/**
 * V8 optimises code only after many calls: against one pass, these halve the engine's time for the
 * first model. Beside an open model that work would slow it, so there is only one.
 */
const WARM_UP_PASSES = 16;

let latestId: DocumentId = 0;
let spare: DocumentHost | undefined;
let ahead: { target: string; host: DocumentHost } | undefined;
let isThreadTaken = false;
const liveHosts = new Set<DocumentHost>();

/** Waits on for as long as any document is at work. */
export function warmHostLater(): void {
  setTimeout(() => {
    if ([...liveHosts].some((host) => host.isBusy)) warmHostLater();
    else keepHostWarm();
  }, WARM_UP_DELAY_MS);
}

/** Starts a worker ahead of need, so that opening a file does not wait for one. */
export function keepHostWarm(): void {
  if (spare) return;
  const passes = isThreadTaken ? 1 : WARM_UP_PASSES;
  spare = new DocumentHost();
  spare.warmUp(WARM_UP_MODELS, passes);
}

/** Starts on a launch's file while Electron is still starting. */
export function readAhead(target: string): void {
  ahead ??= { target, host: hostFor({ target }) };
}

/** Gives a host that is opening the file. */
export function hostFor(wanted: OpenRequest): DocumentHost {
  if (ahead?.target === wanted.target) {
    const { host } = ahead;
    ahead = undefined;
    return host;
  }
  const host = spare ?? new DocumentHost();
  spare = undefined;
  host.open(wanted);
  return host;
}

/**
 * In Electron, the threads of a process share one heap of 4 GB, in which two large models would
 * starve each other. So only one worker is a thread of the main process, which starts soonest.
 */
function startWorker(onEvent: (event: WorkerEvent) => void): WorkerHandle {
  if (!isThreadTaken) {
    isThreadTaken = true;
    return startThread(WORKER, (event) => {
      if (event.type === 'exit') isThreadTaken = false;
      onEvent(event);
    });
  }
  const child = utilityProcess.fork(UTILITY_PROCESS, [WORKER], {
    serviceName: 'Netloupe document',
  });
  child.on('message', onEvent);
  child.on('exit', () =>
    onEvent({ type: 'exit', reason: 'the process that held it ended unexpectedly' }),
  );
  return {
    post: (request) => child.postMessage(request),
    terminate: () => void (child.kill() || child.once('spawn', () => child.kill())),
  };
}

interface PendingTask {
  readonly task: Task;
  readonly settle: (response: ApiResponse) => void;
  readonly onProgress: (fraction: number) => void;
}

/** The main thread's end of the worker that holds one document. */
export class DocumentHost {
  private settleOpening!: (opening: OpenResult) => void;

  readonly id: DocumentId = ++latestId;
  readonly opening = new Promise<OpenResult>((settle) => (this.settleOpening = settle));
  /** The progress of opening. */
  onProgress?: (fraction: number) => void;
  /** Called if the worker dies after its document has opened. */
  onDeath?: (reason: string) => void;

  private readonly worker = startWorker((event) => this.receive(event));
  private readonly tasks = new Map<RequestId, PendingTask>();

  constructor() {
    liveHosts.add(this);
  }

  get isBusy(): boolean {
    return this.tasks.size > 0;
  }

  warmUp(targets: readonly string[], passes: number): void {
    this.worker.post({ type: 'warm-up', targets, passes });
  }

  open(wanted: OpenRequest): void {
    this.worker.post({ type: 'open', ...wanted });
  }

  ask(task: Task, onProgress: (fraction: number) => void): Promise<ApiResponse> {
    return new Promise((settle) => {
      this.tasks.set(task.requestId, { task, settle, onProgress });
      this.worker.post(task);
    });
  }

  cancel(requestId: RequestId): void {
    if (this.tasks.has(requestId)) this.worker.post({ type: 'cancel', requestId });
  }

  /** Stops whatever the worker is doing, and frees all that it holds. */
  close(reason = 'it was closed'): void {
    liveHosts.delete(this);
    this.worker.terminate();
    this.settleOpening({ type: 'failed', reason, choices: [] });
    for (const { task, settle } of this.tasks.values()) {
      // At once, since the app may be quitting.
      if (task.type === 'save') removeDrafts(task.target, task.draftId);
      const message = `the file was not saved: ${reason}`;
      settle(task.type === 'save' ? { kind: 'error', message } : { kind: 'stale' });
    }
  }

  private handleExit(reason: string): void {
    if (spare === this) spare = undefined;
    const hasDied = liveHosts.has(this);
    // Also after a close, for a draft that was just being created then.
    this.close(reason);
    if (hasDied) this.onDeath?.(reason);
  }

  private receive(event: WorkerEvent): void {
    if (event.type === 'exit') {
      this.handleExit(event.reason);
    } else if (event.type === 'progress') {
      const listener = event.requestId === undefined ? this : this.tasks.get(event.requestId);
      listener?.onProgress?.(event.fraction);
    } else if (event.type === 'response') {
      this.tasks.get(event.requestId)?.settle(event.response);
      this.tasks.delete(event.requestId);
    } else {
      this.settleOpening(event);
    }
  }
}
