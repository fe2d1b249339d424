import { ELEMENT_TYPES } from '../../../../model/element-type';
import type { Wire } from '../nodes';
import { refuse } from '../row';
import { isFloat, range, rankOf, typeOf, type Step } from '../step';

export function elementwise(step: Step): Wire {
  return step.add(step.onnx, operands(step));
}

export function notEqual(step: Step): Wire {
  return step.add('Not', [step.add('Equal', operands(step))]);
}

export function logical(step: Step): Wire {
  const inputs = [step.input(), ...step.list('Y')];
  return step.add(
    step.onnx,
    inputs.map((wire) => step.cast(wire, 'bool')),
  );
}

export function bitwise(step: Step): Wire {
  const inputs = [step.input(), ...step.list('Y')];
  if (inputs[0].type === 'bool') return step.add(step.onnx, inputs);
  if (step.opset < 18) refuse('on integers it needs opset 18 or later');
  return step.add(`Bitwise${step.onnx}`, inputs);
}

/** The sign is the divisor's, which ONNX offers only for integers. */
export function modulo(step: Step): Wire {
  const [x, y] = operands(step);
  if (!isFloat(typeOf(x))) return step.add('Mod', [x, y]);
  const rest = step.add('Mod', [x, y], { fmod: 1 });
  const isOpposite = step.add('Less', [step.add('Mul', [rest, step.add('Sign', [y])]), 0]);
  return step.add('Where', [isOpposite, step.add('Add', [rest, y]), rest]);
}

export function floorDivide(step: Step): Wire {
  const [x, y] = operands(step);
  if (isFloat(typeOf(x))) return step.add('Floor', [step.add('Div', [x, y])]);
  return step.add('Div', [step.add('Sub', [x, step.add('Mod', [x, y])]), y]);
}

export function power(step: Step): Wire {
  const x = step.input();
  return step.add('Pow', [x, step.scalar('factor', typeOf(x), 1)]);
}

export function square(step: Step): Wire {
  return step.add('Mul', [step.input(), step.input()]);
}

export function reciprocalRoot(step: Step): Wire {
  return step.add('Reciprocal', [step.add('Sqrt', [step.input()])]);
}

export function scale(step: Step): Wire {
  const x = step.input();
  const apply = (operator: string, wire: Wire, name: string, neutral: number): Wire =>
    !step.isComputed(name) && step.number(name, neutral) === neutral
      ? wire
      : step.add(operator, [wire, step.scalar(name, typeOf(x))]);
  return step.flag('bias_after_scale', true)
    ? apply('Add', apply('Mul', x, 'scale', 1), 'bias', 0)
    : apply('Mul', apply('Add', x, 'bias', 0), 'scale', 1);
}

export function clip(step: Step): Wire {
  const x = step.input();
  const type = typeOf(x);
  const limit = (name: string, sign: number): Wire | undefined => {
    // Paddle writes the largest number where there is no limit, which may not fit the type.
    const isOpen =
      !isFloat(type) &&
      !step.isComputed(name) &&
      sign * step.number(name) >= 2 ** (ELEMENT_TYPES[type].bits - 1);
    return isOpen ? undefined : step.scalar(name, type);
  };
  return step.add('Clip', [x, limit('min', -1), limit('max', 1)]);
}

export function cast(step: Step): Wire {
  return step.cast(step.input(), step.resultType);
}

/** With an `axis`, the operand of lower rank lines up from that axis, and not from the end. */
function operands(step: Step): Wire[] {
  let pair = [step.input(), step.input('Y')];
  const axis = step.number('axis', -1);
  const ranks = axis === -1 ? [] : pair.map(rankOf);
  if (pair[0].type !== pair[1].type) {
    if (step.resultType === 'bool') refuse('its inputs differ in type');
    pair = pair.map((wire) => step.cast(wire, step.resultType));
  }
  if (ranks[0] === ranks[1]) return pair;
  const highest = Math.max(...ranks);
  if (axis < 0 || axis + Math.min(...ranks) > highest)
    refuse(`its axis ${axis} does not fit its inputs`);
  return pair.map((wire, i) => {
    const added = range(ranks[i], highest - axis);
    return added.length > 0 ? step.add('Unsqueeze', [wire, step.constant(added)]) : wire;
  });
}
