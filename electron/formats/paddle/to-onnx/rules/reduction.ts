import type { Wire } from '../nodes';
import { axisOf, rankOf, type Step } from '../step';

export function reduce(step: Step): Wire {
  const axes = step.numbers('dim');
  const isWhole = step.flag('reduce_all') || axes.length === 0;
  const keeps = step.flag('keep_dim');
  // Paddle sums in the result's type. ONNX reduces no booleans before opset 20.
  const x = step.cast(step.input(), step.resultType === 'bool' ? 'int32' : step.resultType);
  const result = step.cast(
    reduceOver(step, step.onnx, x, isWhole ? [] : axes, keeps),
    step.resultType,
  );
  return keeps ? result : step.asDeclared(result, isWhole ? 0 : rankOf(x) - axes.length);
}

/** Without axes, over all of them. */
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

export function placeOfExtreme(step: Step): Wire {
  const [x, axis, keepdims] = [step.input(), step.number('axis', -1), step.flag('keepdims')];
  if (step.flag('flatten')) {
    const place = step.add(step.onnx, [step.reshape(x, [-1])], { axis: 0 }, 'int64');
    return step.cast(
      step.reshape(place, Array<number>(rankOf(step.results[0])).fill(1)),
      step.resultType,
    );
  }
  const places = step.cast(step.add(step.onnx, [x], { axis, keepdims }, 'int64'), step.resultType);
  return keepdims ? places : step.asDeclared(places, rankOf(x) - 1);
}

export function topK(step: Step): Wire[] {
  const settings = { axis: step.number('axis', -1), largest: step.flag('largest', true) };
  return step.addWithResults(2, 'TopK', [step.input(), step.vector('k')], settings);
}

export function sort(step: Step): Wire[] {
  const x = step.input();
  const axis = axisOf(x, step.number('axis', -1));
  const inputs = [x, step.sizes(x, [axis, axis + 1])];
  return step.addWithResults(2, 'TopK', inputs, { axis, largest: step.flag('descending') });
}

export function runningSum(step: Step): Wire {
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
