import type { Wire } from '../nodes';
import { refuse } from '../row';
import type { Step } from '../step';
import { axisOf, range, rankOf, repeat, shapeOf } from '../wires';
import { withChannelsFirst } from './windows';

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
