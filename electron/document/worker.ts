// The thread that hosts one document. It starts before there is a file to open, so as to be warm.
import { parentPort } from 'node:worker_threads';
import { withAllFolds } from '../contract/picture/view';
import type { Answer } from '../contract/shell-api';
import { InputError, messageOf } from '../io/input-error';
import { Document } from './document';
import { ChoiceError } from './locate';
import type { WorkerReply, WorkerRequest } from './protocol';

const SMALLEST_PROGRESS_STEP = 0.02;

let document: Document | undefined;

function reply(message: WorkerReply): void {
  parentPort?.postMessage(message);
}

async function open(target: string): Promise<void> {
  let reported = 0;
  const onProgress = (fraction: number): void => {
    if (fraction - reported < SMALLEST_PROGRESS_STEP) return;
    reported = fraction;
    reply({ type: 'progress', fraction });
  };
  try {
    document = await Document.open(target, onProgress);
    const { path, sideFiles } = document.file;
    reply({ type: 'opened', path, files: [path, ...sideFiles] });
  } catch (error) {
    const isExpected = error instanceof InputError;
    const cause = isExpected ? error.message : `reading it failed (${messageOf(error)})`;
    const choices = error instanceof ChoiceError ? error.choices : [];
    reply({ type: 'refused', cause, choices });
    return;
  }
  drawAhead(document);
}

/** The window may still be starting, and the first picture is what it will ask for. */
function drawAhead(opened: Document): void {
  try {
    opened.draw(opened.overview().firstView);
  } catch {
    // The window meets the same fault when it asks, and shows it.
  }
}

/** Reads and draws a model for nothing, so that the code is loaded and compiled for the real one. */
async function rehearse(target: string): Promise<void> {
  const sample = await Document.open(target);
  const { firstView } = sample.overview();
  sample.draw(firstView);
  sample.draw(withAllFolds(firstView, true));
}

function answer({ method, args }: WorkerRequest & { type: 'call' }): Answer {
  try {
    if (!document) throw new Error('No model is open');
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
