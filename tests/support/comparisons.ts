import { listChanges } from '../../electron/analysis/diff/changes';
import { Comparison } from '../../electron/analysis/diff/comparison';
import { finish } from '../../electron/model/job';
import { onnxModel } from './onnx';

/** Two models in the ONNX notation, compared with their weights. */
export function compared(before, after, edit?) {
  const comparison = new Comparison([onnxModel(before), onnxModel(after, edit)], [0, 0]);
  return finish(comparison.withWeightsRead());
}

/** Each change as `kind title: detail ×times`. */
export const changesOf = (comparison) =>
  listChanges(comparison).map(({ kind, title, detail, occurrences: { length } }) =>
    [`${kind} ${title}`, detail && `: ${detail}`, length > 1 ? ` ×${length}` : ''].join(''),
  );
