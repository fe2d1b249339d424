// Operators that make a tensor from attributes, sizes or another tensor's shape.
import { add, multiply, product, subtract } from '../../../model/sizes/arithmetic';
import { max } from '../../../model/sizes/comparison';
import { ceilDivide } from '../../../model/sizes/division';
import type { Size } from '../../../model/sizes/expression';
import { tabulate } from '../../elements';
import { asSize, tensor, type TensorFact } from '../../facts';
import type { Node } from '../../node';
import { representAs } from '../calculation';

function fill(node: Node): TensorFact {
  const shape = node.sizes('shape');
  const value = node.has('value') ? node.tensor('value') : tensor(undefined);
  const element = value.elements?.[0] ?? null;
  const elements = tabulate(shape, () => element);
  const progression = { first: asSize(element), step: 0 };
  return { ...tensor(value.elementType, shape, elements), progression };
}

/** A range's settings, with their usual values. */
const RANGE = [
  ['start', 0],
  ['limit', undefined],
  ['delta', 1],
] as const;

function range(node: Node): TensorFact {
  const stated = node.has('start') ? node.type('start') : undefined;
  const type = node.resultType(stated ?? node.type('limit'));
  const [start, limit, delta] = RANGE.map(([role, usual]) =>
    node.has(role) ? node.scalar(role) : (usual ?? null),
  );
  const count = max(ceilDivide(subtract(limit, start), delta), 0) ?? fractionalCount(node);
  const elements = tabulate([count], ([i]) => representAs(add(start, multiply(delta, i)), type));
  return { ...tensor(type, [count], elements), progression: { first: start, step: delta } };
}

/** Runtimes round a range of floats in different precisions. Where that matters, it is unknown. */
function fractionalCount(node: Node): Size {
  const [start, limit, delta] = RANGE.map(([role, usual]) =>
    node.has(role) ? node.numbers(role)?.[0] : usual,
  );
  if (start === undefined || limit === undefined || !delta) return null;
  const exact = Math.ceil((limit - start) / delta);
  const rounded = Math.ceil(Math.fround(Math.fround(limit - start) / delta));
  return exact === rounded ? Math.max(exact, 0) : null;
}

function shape(node: Node): TensorFact {
  const [start, end] = [node.int('start', 0), node.int('end', Number.MAX_SAFE_INTEGER)];
  const sizes = node.shape('x')?.slice(start, end);
  return tensor('int64', [sizes?.length ?? null], sizes);
}

export const GENERATORS = {
  constant: (node: Node) => node.input('value'),
  fill,
  range,
  shape,
  size: (node: Node) => tensor('int64', [], [product(node.shape('x') ?? [null])]),
  rank: (node: Node) => tensor('int64', [], [node.shape('x')?.length ?? null]),
};
