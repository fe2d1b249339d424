import type { Execution } from '../../analysis/run/trace';
import { InputError } from '../../io/input-error';
import type { Job } from '../../model/job';
import type { Model, ValueId } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';
import type { Typing } from '../../model/typing';
import { onnxExecution } from './execute';
import { paddleExecution } from './paddle';

/** The run of a model on these inputs, which has not begun. Throws an `InputError` if there can be none. */
export function* executionOf(
  model: Model,
  inputs: ReadonlyMap<ValueId, Tensor>,
  typing: Typing,
  pieceBytes?: number,
): Job<Execution> {
  const lost = model.values.find(({ layout, tensor }) => layout && tensor?.lacksFile);
  if (lost) throw new InputError(`the weight “${lost.name}” cannot be read: ${lost.tensor?.error}`);
  if (model.format === 'paddle') return yield* paddleExecution(model, inputs, pieceBytes);
  if (!model.source) throw new Error(`${model.formatLabel} has no source to run`);
  return yield* onnxExecution(model, model.source, inputs, typing, pieceBytes);
}
