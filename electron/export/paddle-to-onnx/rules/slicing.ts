import type { Wire } from '../nodes';
import { refuse } from '../row';
import type { Step } from '../step';
import { axisOf, rankOf, repeat, typeOf } from '../wires';
import { listedValues } from './constants';

/** Beyond the end of any axis. */
const FAR = 2 ** 63;

export function slice(step: Step): Wire {
  const [x, removed] = [step.input('Input'), step.numbers('decrease_axis')];
  // Before Paddle 2.5 a single number had one axis.
  const keepsOneAxis = removed.length === rankOf(x) && step.results[0].shape?.length === 1;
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
