import type { Model, Operation } from '../../../model/model';
import type { Wire } from '../nodes';
import { refuse } from '../row';
import type { Step } from '../step';
import { axisOf, range, rankOf, shapeOf } from '../wires';

/** Paddle passes over an axis whose size is not 1, where ONNX fails. */
export function squeeze(step: Step): Wire {
  const x = step.input();
  const sizes = shapeOf(x);
  const listed = new Set(step.numbers('axes').map((axis) => axisOf(x, axis)));
  const candidates = range(0, sizes.length).filter((axis) => listed.size === 0 || listed.has(axis));
  const certain = candidates.filter((axis) => sizes[axis] === 1);
  const possible = candidates.filter((axis) => (sizes[axis] ?? 1) === 1);
  const without = (axes: number[]): Wire =>
    step.asDeclared(step.squeeze(x, axes), sizes.length - axes.length);
  if (certain.length === possible.length) return without(certain);
  if (isLast(step.translator.model, step.operation)) return squeezeAtRunTime(step, x, possible);

  // Later operations count on the declared rank, so that decides.
  const fits = (axes: number[]): boolean => sizes.length - axes.length === rankOf(step.results[0]);
  const axes = [possible, certain].find(fits);
  return without(axes ?? refuse('the size of an axis that it may remove is not fixed'));
}

/** An export puts a `scale` before each `fetch`. */
function isLast(model: Model, operation: Operation): boolean {
  const readersOf = ({ outputs }: Operation): Operation[] =>
    outputs.flatMap((id) => model.values[id].users).map((id) => model.operations[id]);
  const readers = readersOf(operation).flatMap((each) =>
    each.operator.name === 'scale' ? readersOf(each) : each,
  );
  return readers.length > 0 && readers.every(({ operator }) => operator.name === 'fetch');
}

function squeezeAtRunTime(step: Step, x: Wire, axes: number[]): Wire {
  const sizes = step.sizes(x);
  const mask = range(0, rankOf(x)).map((axis) => Number(axes.includes(axis)));
  const isRemoved = step.add('And', [step.add('Equal', [sizes, 1]), step.constant(mask, 'bool')]);
  const kept = step.add('Compress', [sizes, step.add('Not', [isRemoved])], { axis: 0 });
  return step.add('Reshape', [x, kept]);
}

/** Paddle inserts the axes one after another, and ONNX all at once. */
export function unsqueeze(step: Step): Wire {
  const axes = step.numbers('axes');
  const isAscending = axes.every((axis, i) => axis > (axes[i - 1] ?? -1));
  if (isAscending) return step.unsqueeze(step.input(), axes);
  return axes.reduce((x, axis) => step.unsqueeze(x, [axis]), step.input());
}
