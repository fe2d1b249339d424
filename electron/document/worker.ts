// The thread that hosts one document. It starts before there is a file to open, so as to be warm.
import { parentPort } from 'node:worker_threads';
import type { DocumentApi } from '../contract/document-api';
import { THE_MODEL } from '../contract/element';
import { withAllFolds } from '../contract/picture/view';
import type { Answer } from '../contract/shell-api';
import { messageOf } from '../contract/wording';
import { causeOf } from '../io/input-error';
import { Document } from './document';
import { ChoiceError } from './locate';
import type { WorkerReply, WorkerRequest } from './protocol';

const SMALLEST_PROGRESS_STEP = 0.02;

/** A document has further members, which are not for a page to call. */
const QUESTIONS: Record<keyof DocumentApi, true> = {
  overview: true,
  firstView: true,
  draw: true,
  reveal: true,
  highlight: true,
  patterns: true,
  bookmark: true,
  restore: true,
  select: true,
  resolvePath: true,
  attach: true,
  search: true,
  treeRows: true,
  revealInTree: true,
  siblings: true,
};

let document: Document | undefined;

function reply(message: WorkerReply): void {
  parentPort?.postMessage(message);
}

async function open(target: string): Promise<void> {
  const readSince = Date.now();
  let reported = 0;
  const onProgress = (fraction: number): void => {
    if (fraction - reported < SMALLEST_PROGRESS_STEP) return;
    reported = fraction;
    reply({ type: 'progress', fraction });
  };
  try {
    document = await Document.open(target, onProgress);
    const { path, sideFiles } = document.file;
    reply({ type: 'opened', path, files: [path, ...sideFiles], readSince });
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

function answer({ method, args }: WorkerRequest & { type: 'call' }): Answer {
  try {
    if (!document) throw new Error('No model is open');
    if (!Object.hasOwn(QUESTIONS, method)) throw new Error(`There is no question “${method}”`);
    return { kind: 'value', value: Reflect.apply(document[method], document, args) };
  } catch (error) {
    return { kind: 'fault', message: messageOf(error) };
  }
}

parentPort?.on('message', (request: WorkerRequest) => {
  if (request.type === 'call') reply({ type: 'answer', id: request.id, answer: answer(request) });
  else if (request.type === 'open') void open(request.target);
  else rehearse(request.target).catch(console.warn);
});
