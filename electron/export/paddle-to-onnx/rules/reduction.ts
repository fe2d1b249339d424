import {
  axisOf,
  rankOf,
  refuse,
  relyOnRank,
  repeat,
  type OnnxAttributes,
  type Wire,
} from '../nodes';
import type { Step } from '../step';

export function reduce(step: Step): Wire {
  const axes = step.numbers('dim');
  const isScalar = step.input().shape?.length === 0;
  if (isScalar) relyOnRank(step.input());
  const isWhole = step.flag('reduce_all') || isScalar;
  // Paddle sums in the result's type. ONNX reduces no booleans before opset 20.
  const x = step.cast(step.input(), step.resultType);
  const numbers = x.type === 'bool' ? step.cast(x, 'int32') : x;
  return step.cast(
    reduceAsDeclared(step, step.onnx, numbers, isWhole ? [] : axes),
    step.resultType,
  );
}

export function vectorNorm(step: Step): Wire {
  const [order, axis] = [step.number('porder', 2), step.number('axis', -1)];
  if (order !== 1 && order !== 2) refuse(`its order is ${order}, not 1 or 2`);
  const axes = step.flag('asvector') ? [] : [axis];
  return reduceAsDeclared(step, `ReduceL${order}`, step.input(), axes);
}

function reduceAsDeclared(step: Step, operator: string, x: Wire, axes: number[]): Wire {
  const keeps = step.flag('keep_dim');
  const result = reduceOver(step, operator, x, axes, keeps);
  if (keeps) return result;
  return axes.length > 0
    ? step.asDeclaredWithout(result, x, axes.length)
    : step.asDeclared(result, 0);
}

/** Reduces over the given axes, or over all if there are none. */
export function reduceOver(
  step: Step,
  operator: string,
  x: Wire,
  axes: number[],
  keepdims: boolean,
): Wire {
  if (axes.length === 0) return step.add(operator, [x], { keepdims });
  return operator === 'ReduceSum' || step.opset >= 18
    ? step.add(operator, [x, step.constant(axes)], { keepdims })
    : step.add(operator, [x], { axes, keepdims });
}

export function argMinMax(step: Step): Wire {
  const [x, axis, keepdims] = [step.input(), step.number('axis', -1), step.flag('keepdims')];
  if (step.flag('flatten')) {
    if (keepdims) relyOnRank(x);
    const place = step.add(step.onnx, [step.reshape(x, [-1])], { axis: 0 });
    return step.cast(step.reshape(place, repeat(1, rankOf(step.results[0]))), step.resultType);
  }
  const places = step.cast(step.add(step.onnx, [x], { axis, keepdims }), step.resultType);
  return keepdims ? places : step.asDeclaredWithout(places, x, 1);
}

export function topK(step: Step): Wire[] {
  const settings = { axis: step.number('axis', -1), largest: step.flag('largest', true) };
  return firstInOrder(step, step.vector('k'), settings);
}

export function sort(step: Step): Wire[] {
  const axis = axisOf(step.input(), step.number('axis', -1));
  const count = step.sizes(step.input(), [axis, axis + 1]);
  return firstInOrder(step, count, { axis, largest: step.flag('descending') });
}

function firstInOrder(step: Step, count: Wire, settings: OnnxAttributes): Wire[] {
  const [values, indices] = step.addWithResults(2, 'TopK', [step.input(), count], settings);
  indices.type = 'int64';
  return [values, indices];
}

export function cumSum(step: Step): Wire {
  const x = step.cast(step.input(), step.resultType);
  const inputs = [
    step.flag('flatten') ? step.reshape(x, [-1]) : x,
    step.scalar('axis', 'int64', -1),
  ];
  return step.add('CumSum', inputs, {
    exclusive: step.flag('exclusive'),
    reverse: step.flag('reverse'),
  });
}
