// Makes other models of an opened one: edited copies and cut-outs. And compares it with another.
import path from 'node:path';
import { Comparison } from '../../electron/analysis/diff/comparison';
import { withAllFolds } from '../../electron/contract/picture/view';
import { Changes } from '../../electron/document/changes';
import { Document } from '../../electron/document/document';
import { runInTurns } from '../../electron/document/worker/job-runner';
import { drawPicture } from '../support/documents';
import { checkWording, expectRefusal } from './exercise';
import type { Random } from './random';

const ROWS = { start: 0, count: 50 };
/** A missing file may rightly stand for gigabytes, for which an anonymous part would hold noise. */
const MAX_CUT_BYTES = 16e6;
const SIZES = [1, 2, 7, 0, 'batch', 'n', null];

/** What is written must open again. `folder` takes the files. */
export async function derive(document: Document, random: Random, folder: string) {
  const { editability, canBeCut } = document.api.model.overview();
  if (editability.kind) await edit(document, random, path.join(folder, `copy.${editability.kind}`));
  if (canBeCut && document.model.operations.length > 0)
    await cut(document, random, path.join(folder, 'part.onnx'));
}

export function compare(before: Document, after: Document) {
  let changes;
  try {
    changes = new Changes(new Comparison([before.model, after.model], [0, 0]), [
      before.file,
      after.file,
    ]);
  } catch (error) {
    return expectRefusal(error);
  }
  const merged = new Document(changes.merger().model, changes.file, changes);
  const { api } = merged;
  for (const { title, detail } of api.changes.rows(ROWS).rows) checkWording(`${title} ${detail}`);
  api.changes.summary();
  drawPicture(merged, withAllFolds(api.diagram.firstView(), true), 'changes');
  for (const { id } of merged.model.operations.slice(0, ROWS.count))
    api.inspector.select({ kind: 'operation', id }, []);
}

function randomEdit({ inputs, outputs, values }, random: Random, index: number) {
  const nameIn = (list) => random.pick(list)?.name ?? '';
  const shapeOf = ({ type }) =>
    (type?.shape ?? []).map((size) =>
      random.oneIn(2) ? random.pick(SIZES) : typeof size === 'bigint' ? Number(size) : size,
    );
  return random.pick([
    () => ({ kind: 'rename', from: nameIn([...inputs, ...outputs]), to: `name${index}` }),
    () => ({
      kind: 'resize',
      inputs: inputs.map((each) => ({ name: each.name, shape: shapeOf(each) })),
    }),
    () => ({ kind: 'add-output', name: nameIn(values) }),
    () => ({ kind: 'remove-output', name: nameIn(outputs) }),
    () => ({ kind: 'metadata', key: 'author', value: `value${index}` }),
  ])();
}

async function edit(document: Document, random: Random, target: string) {
  const tried = [0, 1, 2, 3].map((index) => randomEdit(document.model, random, index));
  const report = await runInTurns(document.api.edits.report(tried)).catch(expectRefusal);
  if (!report) return;
  for (const { error = '' } of report.outcomes) checkWording(error);
  const edits = tried.filter((_, index) => report.outcomes[index].error === undefined);
  const { kind } = document.api.model.overview().editability;
  const copy = await reopened(document, { what: 'edited', kind, edits }, target);
  if (!copy) return;
  const [saved, promised] = [copy.model.outputs, report.interfaces[0].outputs].map((list) =>
    list.map(({ name }) => name).join(),
  );
  if (saved !== promised) throw new Error(`The copy gives ${saved}, and not ${promised}`);
  compare(document, copy);
}

async function cut(document: Document, random: Random, target: string) {
  const { operations, values } = document.model;
  const request = random.oneIn(2)
    ? { elements: [{ kind: 'operation', id: random.pick(operations).id }], margin: random.below(3) }
    : { from: [], to: [random.pick(values)?.name ?? ''] };
  const isAnonymous = random.oneIn(3);
  const previewing = document.api.outputs.previewCut(request, isAnonymous, false);
  const preview = await runInTurns(previewing).catch(expectRefusal);
  if (!preview || preview.weightBytes > MAX_CUT_BYTES) return;
  await reopened(document, { what: 'cut', kind: 'onnx', request, isAnonymous }, target);
}

/** Undefined if saving is refused. */
async function reopened(document: Document, saving, target: string) {
  try {
    await runInTurns(document.save(saving, target));
  } catch (error) {
    return expectRefusal(error);
  }
  return Document.open(target).catch((error) => {
    throw new Error(`What was saved as ${saving.what} does not open: ${error.message}`);
  });
}
