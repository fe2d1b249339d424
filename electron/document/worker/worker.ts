// The thread that hosts one document. It starts before there is a file to open, so as to be warm.
import { setImmediate } from 'node:timers/promises';
import { parentPort } from 'node:worker_threads';
import { THE_MODEL } from '../../contract/element';
import type { Job } from '../../contract/job';
import { withAllFolds } from '../../contract/picture/view';
import type { ApiResponse, RequestId } from '../../contract/shell-api';
import { messageOf } from '../../contract/wording';
import { reasonOf } from '../../io/input-error';
import { fileOnTheWayTo } from '../../io/paths';
import { finish } from '../../model/job';
import { Document } from '../document';
import { ChoiceError } from '../open/search';
import { seriesOf } from '../open/series';
import { isJob, runInTurns } from './job-runner';
import type { Task, OpenRequest, WorkerReply, WorkerRequest } from './protocol';

const MIN_PROGRESS_STEP = 0.02;
/** The analyses that the window starts unasked. They give way to whatever the user waits for. */
const BACKGROUND = new Set([
  'types.report',
  'checks.report',
  'measures.cost',
  'outputs.conversion',
]);

let isOpening = false;
let document: Document | undefined;
const running = new Map<RequestId, AbortController>();

function reply(message: WorkerReply): void {
  parentPort?.postMessage(message);
}

function read(request: OpenRequest, onProgress: (fraction: number) => void): Promise<Document> {
  const { target, earlier, edits } = request;
  if (edits) return Document.preview(target, edits, onProgress);
  return earlier === undefined
    ? Document.open(target, onProgress)
    : Document.compare([earlier, target], onProgress);
}

async function open(request: OpenRequest): Promise<void> {
  isOpening = true;
  const readSince = Date.now();
  let reported = 0;
  const onProgress = (fraction: number): void => {
    if (fraction - reported < MIN_PROGRESS_STEP) return;
    reported = fraction;
    reply({ type: 'progress', fraction });
  };
  try {
    document = await read(request, onProgress);
    const { path, sideFiles } = document.file;
    const files = [fileOnTheWayTo(path) ?? path, ...sideFiles];
    reply({ type: 'opened', path, files, readSince, series: seriesOf(path) });
  } catch (error) {
    const reason = reasonOf(error);
    const choices = error instanceof ChoiceError ? error.choices : [];
    reply({ type: 'failed', reason, choices });
    return;
  }
  // The window may still be starting. It will join this run, or meet the same error and show it.
  await runInTurns(document.api.diagram.draw()).catch(() => {});
}

/** Reads and draws models for nothing, so that the code is loaded and optimised for the real one. */
async function warmUp(targets: readonly string[], passes: number): Promise<void> {
  for (let pass = 0; pass < passes && !isOpening; pass++) {
    const { model, diagram, inspector } = (await Document.open(targets[pass % targets.length])).api;
    model.overview();
    inspector.select(THE_MODEL, []);
    finish(diagram.draw());
    if (pass === 0) finish(diagram.draw(withAllFolds(diagram.firstView(), true)));
    await setImmediate();
  }
}

function* perform(task: Task): Job<unknown> {
  if (!document) throw new Error('No model is open');
  const { context } = task;
  if (task.type === 'save')
    return yield* document.save(task.saving, task.target, context, task.draftId);

  const api = yield* document.at(context);
  const method = ownMember(ownMember(api, task.namespace), task.method);
  if (typeof method !== 'function') throw new Error(`There is no method “${task.method}”`);
  const result: unknown = Reflect.apply(method, undefined, task.args);
  return isJob(result) ? yield* result : result;
}

/** A page names the member, so what an object inherits is out of its reach. */
function ownMember(owner: unknown, name: string): unknown {
  return Object.getOwnPropertyDescriptor(owner ?? {}, name)?.value;
}

async function respond(task: Task): Promise<ApiResponse> {
  const { requestId } = task;
  const controller = new AbortController();
  const { signal } = controller;
  try {
    running.set(requestId, controller);
    const onProgress = (fraction: number): void => reply({ type: 'progress', requestId, fraction });
    const isBackground = task.type === 'call' && BACKGROUND.has(`${task.namespace}.${task.method}`);
    const value = await runInTurns(perform(task), { signal, onProgress, isBackground });
    return { kind: 'value', value };
  } catch (error) {
    if (signal.aborted) return { kind: 'stale' };
    return { kind: 'error', message: messageOf(error) };
  } finally {
    running.delete(requestId);
  }
}

async function handle(request: WorkerRequest): Promise<void> {
  switch (request.type) {
    case 'warm-up':
      return warmUp(request.targets, request.passes).catch(console.warn);
    case 'open':
      return open(request);
    case 'cancel':
      return running.get(request.requestId)?.abort();
    default:
      return reply({
        type: 'response',
        requestId: request.requestId,
        response: await respond(request),
      });
  }
}

parentPort?.on('message', (request: WorkerRequest) => void handle(request));
