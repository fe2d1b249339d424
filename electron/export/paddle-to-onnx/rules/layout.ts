import type { Model, Operation } from '../../../model/model';
import { axisOf, range, rankOf, refuse, repeat, shapeOf, type Wire } from '../nodes';
import type { Step } from '../step';
import { withChannelsFirst } from './windows';

/** An identity. It also packs and unpacks PIR's lists, which exist only during conversion. */
export function identity(step: Step): readonly Wire[] {
  return step.list('X');
}

export function shape(step: Step): Wire {
  return step.cast(step.sizes(step.input('Input')), step.resultType);
}

export function reshape(step: Step): Wire {
  return step.add('Reshape', [step.input(), step.vector('shape')]);
}

export function flatten(step: Step): Wire {
  const x = step.input();
  const rank = rankOf(x);
  if (rank === 0) {
    step.ignore('start_axis', 'stop_axis');
    return step.reshape(x, [1]);
  }
  const [start, stop] = ['start_axis', 'stop_axis'].map((name) => axisOf(x, step.number(name, 1)));
  if (start === 1 && stop === rank - 1) return step.add('Flatten', [x]);
  // A 0 copies the size at its place.
  const front = step.constant([...repeat(0, start), -1]);
  const back = stop === rank - 1 ? [] : [step.sizes(x, [stop + 1, rank])];
  return step.add('Reshape', [x, step.concat([front, ...back])]);
}

/** A size of -1 keeps the input's, as 1 does in ONNX. */
export function expand(step: Step): Wire {
  const sizes = step.isComputed('shape')
    ? step.add('Abs', [step.vector('shape')])
    : step.constant(step.numbers('shape').map(Math.abs));
  return step.add('Expand', [step.input(), sizes]);
}

export function expandAs(step: Step): Wire {
  const [like, stated] = [step.optional('Y'), step.vector('target_shape')];
  return step.add('Expand', [step.input(), like ? step.sizes(like) : stated]);
}

/** The shorter of the shape and the repeats gets ones in front. */
export function tile(step: Step): Wire {
  const x = step.input();
  const count = step.isComputed('repeat_times')
    ? step.list('repeat_times').reduce((sum, wire) => sum + lengthOf(wire), 0)
    : step.numbers('repeat_times').length;
  const missing = rankOf(x) - count;
  const ones = missing > 0 ? [step.constant(repeat(1, missing))] : [];
  const repeats = step.concat([...ones, step.vector('repeat_times')]);
  return step.add('Tile', [step.unsqueeze(x, range(0, -missing)), repeats]);
}

export function pixelShuffle(step: Step): Wire {
  const settings = { blocksize: step.number('upscale_factor'), mode: 'CRD' };
  return withChannelsFirst(step, step.input(), (x) => step.add('DepthToSpace', [x], settings));
}

export function channelShuffle(step: Step): Wire {
  return withChannelsFirst(step, step.input(), (x) => {
    const front = step.constant([0, step.number('groups'), -1]);
    const grouped = step.add('Reshape', [x, step.concat([front, step.sizes(x, [2, 4])])]);
    return step.add('Reshape', [step.transpose(grouped, [0, 2, 1, 3, 4]), step.sizes(x)]);
  });
}

function lengthOf(wire: Wire): number {
  const [length = 1] = shapeOf(wire);
  return length ?? refuse('its number of repeats is not fixed');
}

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
  if (isLast(step.program.model, step.operation)) return squeezeAtRunTime(step, x, possible);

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
