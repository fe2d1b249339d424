import type { Wire } from '../nodes';
import { refuse } from '../row';
import type { Step } from '../step';
import { range, rankOf } from '../wires';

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
