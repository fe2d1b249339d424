import type { Wire } from '../nodes';
import { refuse } from '../row';
import { axisOf, rankOf, repeat, type Step } from '../step';

/** Beyond the end of any axis. */
const FAR = 2 ** 63;

export function slice(step: Step): Wire {
  const x = step.input('Input');
  const [axes, removed] = [step.numbers('axes'), step.numbers('decrease_axis')];
  const strides = step.numbers('strides');
  if (strides.some((stride, i) => stride < 0 && step.numbers('ends')[i] === -1)) {
    refuse('it runs backwards to -1, which releases of Paddle read differently');
  }
  const starts = step.vector('starts');
  const ends = endsOf(
    step,
    starts,
    axes.map((axis, i) => removed.includes(axis) && !(strides[i] < 0)),
  );
  const steps = strides.length > 0 ? step.constant(strides) : undefined;
  const part = step.add('Slice', [x, starts, ends, step.constant(axes), steps]);
  const keepsOneAxis = removed.length === rankOf(x) && step.results[0]?.shape?.length === 1;
  const squeezed = keepsOneAxis ? removed.slice(1) : removed;
  return squeezed.length > 0 ? step.add('Squeeze', [part, step.constant(squeezed)]) : part;
}

/** Paddle writes `x[-1]` as the range from -1 to 0, which is empty in ONNX. */
function endsOf(step: Step, starts: Wire, areIndices: boolean[]): Wire {
  const ends = step.vector('ends');
  const mayBeLast = (isIndex: boolean, i: number): boolean =>
    isIndex && (step.isComputed('starts') || step.numbers('starts')[i] === -1);
  const doubtful = areIndices.map(mayBeLast);
  if (!doubtful.includes(true)) return ends;
  const isLast = step.add('And', [
    step.add('Equal', [starts, -1]),
    step.constant(doubtful.map(Number), 'bool'),
  ]);
  return step.add('Where', [isLast, step.constant(FAR), ends]);
}

export function flip(step: Step): Wire {
  const axes = step.numbers('axis');
  const [starts, ends, steps] = [-1, -FAR, -1].map((value) =>
    step.constant(repeat(value, axes.length)),
  );
  return step.add('Slice', [step.input(), starts, ends, step.constant(axes), steps]);
}

export function roll(step: Step): Wire {
  const [x, axes, shifts] = [step.input(), step.numbers('axis'), step.numbers('shifts')];
  const along = (wire: Wire, axis: number, shift: number): Wire => {
    const cut = step.add('Mod', [step.constant([-shift]), step.sizes(wire, [axis, axis + 1])]);
    const part = (start: Wire, end: Wire): Wire =>
      step.add('Slice', [wire, start, end, step.constant([axis])]);
    return step.concat([part(cut, step.constant([FAR])), part(step.constant([0]), cut)], axis);
  };
  if (axes.length > 0)
    return axes.reduce((wire, axis, i) => along(wire, axisOf(x, axis), shifts[i]), x);
  return step.add('Reshape', [
    along(step.reshape(x, [-1]), 0, step.number('shifts')),
    step.sizes(x),
  ]);
}

/** Indices may come as a column, which counts as a vector. */
export function gather(step: Step): Wire {
  const index = step.input('Index');
  const indices = rankOf(index) === 2 ? step.reshape(index, [-1]) : index;
  return step.add('Gather', [step.input(), indices], { axis: step.number('axis', 0) });
}

export function gatherPoints(step: Step): Wire {
  return step.add('GatherND', [step.input(), step.cast(step.input('Index'), 'int64')]);
}

export function embedding(step: Step): Wire {
  const [table, given] = [step.input('W'), step.input('Ids')];
  const last = step.constant([-1]);
  // The first version's ids end in an axis of 1.
  const ids =
    step.operation.operator.name === 'lookup_table' ? step.add('Squeeze', [given, last]) : given;
  const rows = step.add('Gather', [table, ids]);
  const padding = step.number('padding_idx', -1);
  if (padding === -1) return rows;
  const isPadding = step.add('Unsqueeze', [step.add('Equal', [ids, padding]), last]);
  return step.add('Where', [isPadding, step.constant(0, step.resultType), rows]);
}

export function oneHot(step: Step): Wire {
  const inputs = [
    step.cast(step.input(), 'int64'),
    step.scalar('depth', 'int64'),
    step.constant([0, 1], 'float32'),
  ];
  return step.cast(step.add('OneHot', inputs, {}, 'float32'), step.resultType);
}

export function triangle(step: Step): Wire {
  const upper = !step.flag('lower', step.operation.operator.name.startsWith('tril'));
  return step.add('Trilu', [step.input(), step.scalar('diagonal', 'int64', 0)], { upper });
}
