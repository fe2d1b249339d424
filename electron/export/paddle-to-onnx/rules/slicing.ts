import { axisOf, rankOf, refuse, repeat, shapeOf, typeOf, type Wire } from '../nodes';
import type { Step } from '../step';
import { listedValues } from './constants';

/** Beyond the end of any axis. */
const FAR = 2 ** 63;

export function slice(step: Step): Wire {
  const [x, removed] = [step.input('Input'), step.numbers('decrease_axis')];
  // Before Paddle 2.5 a single number had one axis.
  const keepsOneAxis = step.results[0].shape?.length === 1 && removed.length === rankOf(x);
  return step.squeeze(selected(step, x), keepsOneAxis ? removed.slice(1) : removed);
}

/** `x[a:b] = value`. The same slice of the elements' numbers tells where the value goes. */
export function setSlice(step: Step): Wire {
  const x = step.input('Input');
  const value = step.optional('ValueTensor') ?? listedValues(step, typeOf(x));
  const sizes = step.sizes(x);
  const numbers = step.add('Range', [0, step.add('Size', [x]), 1]);
  const part = selected(step, step.add('Reshape', [numbers, sizes]));
  const places = step.squeeze(part, step.numbers('decrease_axis'));
  const updates = step.add('Expand', [step.cast(value, typeOf(x)), step.sizes(places)]);
  const flat = [x, places, updates].map((wire) => step.reshape(wire, [-1]));
  return step.add('Reshape', [step.add('ScatterElements', flat), sizes]);
}

function selected(step: Step, x: Wire): Wire {
  const [axes, strides] = [step.numbers('axes'), step.numbers('strides')];
  if (strides.some((stride, i) => stride < 0 && step.numbers('ends')[i] === -1)) {
    refuse('it runs backwards to -1, which releases of Paddle read differently');
  }
  const removed = step.numbers('decrease_axis');
  const areIndices = axes.map((axis, i) => removed.includes(axis) && (strides[i] ?? 1) > 0);
  const starts = step.vector('starts');
  const steps = strides.length > 0 ? step.constant(strides) : undefined;
  return step.add('Slice', [
    x,
    starts,
    endsOf(step, starts, areIndices),
    step.constant(axes),
    steps,
  ]);
}

/** Paddle writes `x[-1]` as the range from -1 to 0, which is empty in ONNX. */
function endsOf(step: Step, starts: Wire, areIndices: boolean[]): Wire {
  const ends = step.vector('ends');
  const known = step.isComputed('starts') ? [] : step.numbers('starts');
  const mayBeLast = areIndices.map((isIndex, i) => isIndex && (known[i] ?? -1) === -1);
  if (!mayBeLast.includes(true)) return ends;
  const mask = step.constant(mayBeLast.map(Number), 'bool');
  const isLast = step.add('And', [step.add('Equal', [starts, -1]), mask]);
  return step.add('Where', [isLast, step.constant(FAR), ends]);
}

export function flip(step: Step): Wire {
  const axes = step.numbers('axis');
  const each = (value: number): Wire => step.constant(repeat(value, axes.length));
  return step.add('Slice', [step.input(), each(-1), each(-FAR), step.constant(axes), each(-1)]);
}

/** Without axes, all elements roll as one row. */
export function roll(step: Step): Wire {
  const [x, axes, shifts] = [step.input(), step.numbers('axis'), step.numbers('shifts')];
  if (shifts.length !== Math.max(axes.length, 1)) refuse('its shifts do not fit its axes');
  if (axes.length > 0) {
    return axes.reduce((wire, axis, i) => rollAlong(step, wire, axisOf(x, axis), shifts[i]), x);
  }
  const row = rollAlong(step, step.reshape(x, [-1]), 0, shifts[0]);
  return step.add('Reshape', [row, step.sizes(x)]);
}

function rollAlong(step: Step, x: Wire, axis: number, shift: number): Wire {
  const cut = step.add('Mod', [step.constant([-shift]), step.sizes(x, [axis, axis + 1])]);
  const part = (start: Wire, end: Wire): Wire =>
    step.add('Slice', [x, start, end, step.constant([axis])]);
  return step.concat([part(cut, step.constant([FAR])), part(step.constant([0]), cut)], axis);
}

/** Indices may come as a column, which counts as a vector. */
export function gather(step: Step): Wire {
  const index = step.input('Index');
  const [, width = 1, ...more] = shapeOf(index);
  if ((width ?? 1) !== 1 || more.length > 0) refuse('its indices are not a vector');
  const indices = rankOf(index) === 2 ? step.squeeze(index, [1]) : index;
  return step.add('Gather', [step.input(), indices], { axis: step.number('axis', 0) });
}

export function gatherNd(step: Step): Wire {
  return step.add('GatherND', [step.input(), step.cast(step.input('Index'), 'int64')]);
}

export function putAlongAxis(step: Step): Wire {
  const mode = step.choice('reduce', ['assign', 'add', 'mul', 'multiply']);
  const reduction = { assign: undefined, add: 'add', mul: 'mul', multiply: 'mul' }[mode];
  const includesSelf = step.flag('include_self', true);
  if (reduction && !includesSelf) refuse('it leaves out the values that were there');
  if (reduction && step.opset < 16) refuse(`to ${mode} it needs opset 16 or later`);
  const inputs = ['Input', 'Index', 'Value'].map((name) => step.input(name));
  return step.add('ScatterElements', inputs, { axis: step.number('axis'), reduction });
}

export function embedding(step: Step): Wire {
  const [table, given] = [step.input('W'), step.input('Ids')];
  // The first version's ids end in an axis of 1.
  const ids = step.operation.operator.name === 'lookup_table' ? step.squeeze(given, [-1]) : given;
  const rows = step.add('Gather', [table, ids]);
  const padding = step.number('padding_idx', -1);
  if (padding === -1) return rows;
  const isPadding = step.unsqueeze(step.add('Equal', [ids, padding]), [-1]);
  return step.add('Where', [isPadding, step.constant(0, typeOf(table)), rows]);
}

export function oneHot(step: Step): Wire {
  const [indices, depth] = [step.cast(step.input(), 'int64'), step.scalar('depth', 'int64')];
  const rows = step.add('OneHot', [indices, depth, step.constant([0, 1], 'float32')]);
  return step.cast(rows, step.resultType);
}

export function triangle(step: Step): Wire {
  const upper = !step.flag('lower', step.operation.operator.name.startsWith('tril'));
  return step.add('Trilu', [step.input(), step.scalar('diagonal', 'int64', 0)], { upper });
}
