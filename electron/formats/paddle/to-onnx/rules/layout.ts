import type { Wire } from '../nodes';
import { refuse } from '../row';
import { axisOf, rankOf, repeat, shapeOf, typeOf, type Step } from '../step';
import { hasChannelsLast, unpair, withChannelsFirst } from './windows';

/** Also packs and unpacks PIR's lists, which exist only while a model is converted. */
export function passOn(step: Step): readonly Wire[] {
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
  if (rank === 0) return step.reshape(x, [1]);
  const [start, stop] = ['start_axis', 'stop_axis'].map((name) => axisOf(x, step.number(name, 1)));
  if (start === 1 && stop === rank - 1) return step.add('Flatten', [x]);
  // A 0 copies the size at its place.
  const front = step.constant([...repeat(0, start), -1]);
  const back = stop === rank - 1 ? [] : [step.sizes(x, [stop + 1, rank])];
  return step.add('Reshape', [x, step.concat([front, ...back])]);
}

/** Paddle passes over an axis whose size is not 1, where ONNX fails. */
export function squeeze(step: Step): Wire {
  const x = step.input();
  const [sizes, listed] = [shapeOf(x), step.numbers('axes').map((axis) => axisOf(x, axis))];
  const candidates = listed.length > 0 ? [...new Set(listed)] : [...sizes.keys()];
  const removed = sizes.length - rankOf(step.results[0]);
  const possible = candidates.filter((axis) => (sizes[axis] ?? 1) === 1);
  const axes =
    possible.length === removed ? possible : possible.filter((axis) => sizes[axis] === 1);
  if (axes.length < possible.length && axes.length === 0)
    refuse('the size of an axis that it may remove is not fixed');
  if (axes.length === 0) return x;
  return step.asDeclared(step.add('Squeeze', [x, step.constant(axes)]), sizes.length - axes.length);
}

/** Paddle inserts the axes one after another, and ONNX all at once. */
export function unsqueeze(step: Step): Wire {
  const axes = step.numbers('axes');
  const isAscending = axes.every((axis, i) => axis > (axes[i - 1] ?? -1));
  const turns = isAscending ? [axes] : axes.map((axis) => [axis]);
  return turns.reduce((x, each) => step.add('Unsqueeze', [x, step.constant(each)]), step.input());
}

/** A size of -1 keeps the input's, as 1 does in ONNX. */
export function expand(step: Step): Wire {
  const sizes = step.isComputed('shape')
    ? step.add('Abs', [step.vector('shape')])
    : step.constant(step.numbers('shape').map(Math.abs));
  return step.add('Expand', [step.input(), sizes]);
}

export function expandAs(step: Step): Wire {
  const like = step.optional('Y');
  return step.add('Expand', [step.input(), like ? step.sizes(like) : step.vector('target_shape')]);
}

export function tile(step: Step): Wire {
  const x = step.input();
  const rank = rankOf(step.results[0]);
  const count = step.isComputed('repeat_times')
    ? step.list('repeat_times').reduce((sum, wire) => sum + lengthOf(wire), 0)
    : step.numbers('repeat_times').length;
  const ones = count < rank ? [step.constant(repeat(1, rank - count))] : [];
  const raised = rankOf(x) < rank ? step.add('Expand', [x, step.constant(repeat(1, rank))]) : x;
  return step.add('Tile', [raised, step.concat([...ones, step.vector('repeat_times')])]);
}

export function pad(step: Step): Wire {
  const x = step.input();
  const pads = step.constant(unpair(step.numbers('paddings')));
  return step.add('Pad', [x, pads, step.scalar('pad_value', typeOf(x), 0)]);
}

const PAD_MODES = new Map([
  ['constant', 'constant'],
  ['reflect', 'reflect'],
  ['replicate', 'edge'],
  ['circular', 'wrap'],
]);

export function padVolume(step: Step): Wire {
  const x = step.input();
  const mode = PAD_MODES.get(step.text('mode', 'constant')) ?? refuse('its mode is unknown');
  if (mode === 'wrap' && step.opset < 19) refuse('circular padding needs opset 19 or later');
  // Left, right, top, bottom, front and back, and then a 0 for the other axes.
  const amounts = step.concat([step.vector('paddings'), step.constant([0])]);
  const order = hasChannelsLast(step)
    ? [6, 4, 2, 0, 6, 6, 5, 3, 1, 6]
    : [6, 6, 4, 2, 0, 6, 6, 5, 3, 1];
  const pads = step.add('Gather', [amounts, step.constant(order)]);
  return step.add('Pad', [x, pads, step.scalar('value', typeOf(x), 0)], { mode });
}

export function pixelShuffle(step: Step): Wire {
  const settings = { blocksize: step.number('upscale_factor'), mode: 'CRD' };
  return withChannelsFirst(step, step.input(), (x) => step.add('DepthToSpace', [x], settings));
}

function lengthOf(wire: Wire): number {
  return rankOf(wire) === 0
    ? 1
    : (shapeOf(wire)[0] ?? refuse('its number of repeats is not fixed'));
}
