// Edits, and the copies that they give.
import fs from 'node:fs';
import path from 'node:path';
import { parseShape } from '../../electron/contract/edits-api';
import { Document } from '../../electron/document/document';
import { runInTurns } from '../../electron/document/worker/job-runner';
import { scratchFolder } from './scratch';

export const rename = (from: string, to: string) => ({ kind: 'rename', from, to });
export const addOutput = (name: string) => ({ kind: 'add-output', name });
export const removeOutput = (name: string) => ({ kind: 'remove-output', name });
export const metadata = (key: string, value: string) => ({ kind: 'metadata', key, value });
export const resize = (shapes: Record<string, string>) => ({
  kind: 'resize',
  inputs: Object.entries(shapes).map(([name, text]) => ({ name, shape: parseShape(text) })),
});

/** Saves a copy, by default under the original's name in another folder, and gives its path. */
export async function editedCopy(file: string, edits, target?: string) {
  const document = await Document.open(file);
  const { kind } = document.api.model.overview().editability;
  const copy = target ?? path.join(scratchFolder(), path.basename(file));
  await runInTurns(document.save({ what: 'edited', kind, edits }, copy));
  return copy;
}

export const editedBytes = async (file: string, ...edits) =>
  fs.readFileSync(await editedCopy(file, edits));

export const reportOn = async (file: string, ...edits) =>
  runInTurns((await Document.open(file)).api.edits.report(edits));

/** Why the last edit is refused. */
export const refusalOf = async (file: string, ...edits) =>
  (await reportOn(file, ...edits)).outcomes.at(-1).error;
