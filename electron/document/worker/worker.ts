// The thread that hosts one document. It starts before there is a file to open, so as to be warm.
import { parentPort } from 'node:worker_threads';
import type { DocumentApi } from '../../contract/document-api';
import { THE_MODEL } from '../../contract/element';
import { withAllFolds } from '../../contract/picture/view';
import type { Answer, Ticket } from '../../contract/shell-api';
import { messageOf } from '../../contract/wording';
import { causeOf } from '../../io/input-error';
import { Document } from '../document';
import { ChoiceError } from '../open/locate';
import { seriesOf } from '../open/series';
import { isJob, runInTurns } from './job-runner';
import type { Task, Wanted, WorkerReply, WorkerRequest } from './protocol';

const SMALLEST_PROGRESS_STEP = 0.02;

/** A document has further members, which are not for a page to call. */
const QUESTIONS: Record<keyof DocumentApi, true> = {
  overview: true,
  firstView: true,
  layOut: true,
  reveal: true,
  highlight: true,
  patterns: true,
  bookmark: true,
  restore: true,
  select: true,
  listItems: true,
  resolvePath: true,
  attach: true,
  search: true,
  treeRows: true,
  revealInTree: true,
  siblings: true,
};

let document: Document | undefined;
const running = new Map<Ticket, AbortController>();

function reply(message: WorkerReply): void {
  parentPort?.postMessage(message);
}

async function open({ target, earlier }: Wanted): Promise<void> {
  const readSince = Date.now();
  let reported = 0;
  const onProgress = (fraction: number): void => {
    if (fraction - reported < SMALLEST_PROGRESS_STEP) return;
    reported = fraction;
    reply({ type: 'progress', fraction });
  };
  try {
    document = await (earlier === undefined
      ? Document.open(target, onProgress)
      : Document.compare([earlier, target], onProgress));
    const { path, sideFiles } = document.file;
    reply({ type: 'opened', path, files: [path, ...sideFiles], readSince, series: seriesOf(path) });
  } catch (error) {
    const cause = causeOf(error);
    const choices = error instanceof ChoiceError ? error.choices : [];
    reply({ type: 'refused', cause, choices });
    return;
  }
  drawAhead(document);
}

/** The window may still be starting, and the first picture is what it will ask for. */
function drawAhead(opened: Document): void {
  try {
    opened.draw();
  } catch {
    // The window meets the same fault when it asks, and shows it.
  }
}

/** Reads and draws a model for nothing, so that the code is loaded and compiled for the real one. */
async function rehearse(target: string): Promise<void> {
  const sample = await Document.open(target);
  sample.overview();
  sample.select(THE_MODEL, []);
  sample.draw();
  sample.draw(withAllFolds(sample.firstView(), true));
}

function begin(task: Task): unknown {
  if (!document) throw new Error('No model is open');
  if (task.type === 'save') return document.outputs.save(task.saving, task.target, task.draftId);
  const { topic, method, args } = task;
  const answerer = topic ? document.topics[topic] : document;
  if (!answerer || !Object.hasOwn(topic ? answerer : QUESTIONS, method)) {
    throw new Error(`There is no question “${method}”`);
  }
  return Reflect.apply(Reflect.get(answerer, method), answerer, args);
}

async function answer(task: Task): Promise<Answer> {
  const { ticket } = task;
  const controller = new AbortController();
  try {
    running.set(ticket, controller);
    const result = await begin(task);
    if (!isJob(result)) return { kind: 'value', value: result };
    const onProgress = (fraction: number): void => reply({ type: 'progress', ticket, fraction });
    return { kind: 'value', value: await runInTurns(result, controller.signal, onProgress) };
  } catch (error) {
    if (controller.signal.aborted) return { kind: 'stale' };
    return { kind: 'fault', message: messageOf(error) };
  } finally {
    running.delete(ticket);
  }
}

parentPort?.on('message', async (request: WorkerRequest) => {
  switch (request.type) {
    case 'rehearse':
      return rehearse(request.target).catch(console.warn);
    case 'open':
      return open(request);
    case 'cancel':
      return running.get(request.ticket)?.abort();
    default:
      return reply({ type: 'answer', ticket: request.ticket, answer: await answer(request) });
  }
});
