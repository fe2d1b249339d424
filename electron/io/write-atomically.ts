import fs from 'node:fs';
import path from 'node:path';
import type { Job } from '../contract/job';

/** Appends to a file. */
export type Write = (content: string | Uint8Array) => void;

/**
 * Writes beside the target and renames, so that a job that fails or is dropped leaves no half file
 * and harms none.
 */
export function* writeInSteps(target: string, fill: (write: Write) => Job<void>): Job<void> {
  const draft = draftOf(target);
  try {
    yield* writeDirectly(draft, fill);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** What fills a model's file and, if it has one, the data file beside it. */
export interface ModelFiles {
  readonly model: (write: Write) => Job<void>;
  readonly data?: { readonly name: string; readonly fill: (write: Write) => Job<void> };
}

/** Writes a model and its data file, and renames neither until both are whole. */
export function* writeTogether(target: string, { model, data }: ModelFiles): Job<void> {
  if (!data) return yield* writeInSteps(target, model);
  const dataFile = path.join(path.dirname(target), data.name);
  const [modelDraft, dataDraft] = [target, dataFile].map(draftOf);
  try {
    // Nearly all of the bytes are in the data file.
    for (const fraction of writeDirectly(modelDraft, model)) yield fraction / 100;
    for (const fraction of writeDirectly(dataDraft, data.fill)) yield 0.01 + fraction * 0.99;
    fs.renameSync(dataDraft, dataFile);
    fs.renameSync(modelDraft, target);
  } finally {
    for (const draft of [modelDraft, dataDraft]) fs.rmSync(draft, { force: true });
  }
}

/** For a device or a pipe, such as /dev/stdout, which cannot be replaced by renaming. */
export function* writeDirectly(target: string, fill: (write: Write) => Job<void>): Job<void> {
  const handle = fs.openSync(target, 'w');
  try {
    yield* fill((content) => fs.writeFileSync(handle, content));
  } finally {
    fs.closeSync(handle);
  }
}

/** The same for a text that is at hand. */
export function writeAtomically(target: string, content: string): void {
  const draft = draftOf(target);
  try {
    fs.writeFileSync(draft, content);
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

let drafts = 0;

function draftOf(target: string): string {
  const name = `.${path.basename(target)}.${process.pid}-${drafts++}.tmp`;
  return path.join(path.dirname(target), name);
}
