import { ELEMENT_TYPES } from '../../../model/element-type';
import { isFloat, range, rankOf, refuse, typeOf, type Wire } from '../nodes';
import type { Step } from '../step';

export function elementwise(step: Step): Wire {
  return step.add(step.onnx, operands(step));
}

export function notEqual(step: Step): Wire {
  return step.add('Not', [step.add('Equal', operands(step))]);
}

export function logical(step: Step): Wire {
  const truths = [step.input(), ...step.list('Y')].map((wire) => step.cast(wire, 'bool'));
  return step.add(step.onnx, truths);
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

export function rsqrt(step: Step): Wire {
  return step.add('Reciprocal', [step.add('Sqrt', [step.input()])]);
}

/** ONNX's `Sum` takes no integers. */
export function addAll(step: Step): Wire {
  const others = step.list('X').slice(1);
  return others.reduce((sum, wire) => step.add('Add', [sum, wire]), step.input());
}

export function increment(step: Step): Wire {
  return step.add('Add', [step.input(), step.number('step', 1)]);
}

export function scale(step: Step): Wire {
  const x = step.input();
  const apply = (operator: string, wire: Wire, name: string, neutral: number): Wire => {
    const isNeutral = !step.isComputed(name) && step.number(name, neutral) === neutral;
    return isNeutral ? wire : step.add(operator, [wire, step.scalar(name, typeOf(x))]);
  };
  const scaled = (wire: Wire): Wire => apply('Mul', wire, 'scale', 1);
  const shifted = (wire: Wire): Wire => apply('Add', wire, 'bias', 0);
  return step.flag('bias_after_scale', true) ? shifted(scaled(x)) : scaled(shifted(x));
}

export function clip(step: Step): Wire {
  const x = step.input();
  const type = typeOf(x);
  const { family, bits } = ELEMENT_TYPES[type];
  // Paddle writes the largest float where there is no limit, which fits no integer.
  const largest = isFloat(type) ? Infinity : 2 ** (family === 'int' ? bits - 1 : bits);
  const limit = (name: string, sign: number): Wire | undefined => {
    const isOpen = !step.isComputed(name) && sign * step.number(name) >= largest;
    return isOpen ? undefined : step.scalar(name, type);
  };
  return step.add('Clip', [x, limit('min', -1), limit('max', 1)]);
}

export function cast(step: Step): Wire {
  return step.cast(step.input(), step.resultType);
}

/** With an `axis`, the operand of lower rank lines up from that axis, and not from the end. */
function operands(step: Step): Wire[] {
  const pair = ofOneType(step, step.input(), step.input('Y'));
  const axis = step.number('axis', -1);
  if (axis === -1) return pair;
  const [lower, higher] = pair.map(rankOf).sort((a, b) => a - b);
  if (lower === higher) return pair;
  if (axis < 0 || axis + lower > higher) refuse(`its axis ${axis} does not fit its inputs`);
  return pair.map((wire) => step.unsqueeze(wire, range(rankOf(wire), higher - axis)));
}

function ofOneType(step: Step, x: Wire, y: Wire): Wire[] {
  if (x.type === y.type) return [x, y];
  if (step.resultType === 'bool') refuse('its inputs differ in type');
  return [x, y].map((wire) => step.cast(wire, step.resultType));
}

/** Paddle 1's `mul` flattens each side to a matrix, and restores the outer axes afterwards. */
export function flatProduct(step: Step): Wire {
  const [x, y] = [step.input(), step.input('Y')];
  const [xAxis, yAxis] = [step.number('x_num_col_dims', 1), step.number('y_num_col_dims', 1)];
  const flat = (wire: Wire, axis: number): Wire =>
    rankOf(wire) === 2 && axis === 1 ? wire : step.add('Flatten', [wire], { axis });
  const product = step.add('MatMul', [flat(x, xAxis), flat(y, yAxis)]);
  if (xAxis === 1 && yAxis === rankOf(y) - 1) return product;
  const sizes = step.concat([step.sizes(x, [0, xAxis]), step.sizes(y, [yAxis, rankOf(y)])]);
  return step.add('Reshape', [product, sizes]);
}

export function matrixProduct(step: Step): Wire {
  const [x, y] = [step.input(), step.input('Y')];
  if (step.number('head_number', 1) !== 1) refuse('it splits its inputs into heads');
  const turned = (wire: Wire, flag: string): Wire => {
    const rank = step.flag(flag) ? rankOf(wire) : 0;
    return rank < 2 ? wire : step.transpose(wire, [...range(0, rank - 2), rank - 1, rank - 2]);
  };
  const product = step.add('MatMul', [turned(x, 'trans_x'), turned(y, 'trans_y')]);
  const alpha = step.number('alpha', 1);
  const scaled = alpha === 1 ? product : step.add('Mul', [product, alpha]);
  return x.shape?.length === 1 && y.shape?.length === 1 ? step.asDeclared(scaled, 0) : scaled;
}
