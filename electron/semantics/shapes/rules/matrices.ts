import { multiply, product } from '../../../model/sizes/arithmetic';
import { floorDivide } from '../../../model/sizes/division';
import type { Size } from '../../../model/sizes/expression';
import { ShapeError, UNKNOWN_ARGUMENT, showShape } from '../../errors';
import { tensor, type Shape, type TensorFact } from '../../facts';
import type { Node } from '../../node';
import { codesPerElement } from '../../packing';
import { agreed, axisOf, broadcast, broadcastSize, evenly, likeInput, needRank } from '../axes';

/** The shape of NumPy's matmul: a vector is a matrix whose added axis is taken away again. */
export function matrixProduct(a: Shape | undefined, b: Shape | undefined): Shape | undefined {
  if (!a || !b) return undefined;
  needRank(a, 1);
  needRank(b, 1);
  const subject = (): string => `${showShape(a)} and ${showShape(b)} cannot be multiplied`;
  agreed(a[a.length - 1], b[Math.max(b.length - 2, 0)], subject);
  const batch = broadcast(a.slice(0, -2), b.slice(0, -2), subject) ?? [];
  return [...batch, ...a.slice(-2, -1), ...(b.length > 1 ? b.slice(-1) : [])];
}

export function swapLast(shape: Shape): Shape {
  return [...shape.slice(0, -2), ...shape.slice(-2).reverse()];
}

/** The two operands of a product, as they are multiplied. */
export function factorsOf(node: Node): (Shape | undefined)[] {
  return ['A', 'B'].map((side) => {
    const role = side.toLowerCase();
    const shape = node.flag('matrices') ? node.ranked(role, 2) : node.shape(role);
    return shape && node.flag(`transpose${side}`) ? swapLast(shape) : shape;
  });
}

function matmul(node: Node): TensorFact {
  const [a, b] = factorsOf(node);
  const shape = matrixProduct(a, b);
  if (node.has('bias')) broadcast(shape, node.shape('bias'));
  return tensor(node.type('a') ?? node.type('b'), shape);
}

/** The numbers of features that a linear layer takes and gives. */
export function featuresOf(node: Node): [inputs: Size, outputs: Size] {
  const weight = node.has('weight') ? node.shape('weight') : undefined;
  const isTransposed = node.text('weightLayout', 'OI') === 'IO';
  const outputs = node.has('outFeatures')
    ? node.scalar('outFeatures')
    : (weight?.at(isTransposed ? -1 : 0) ?? null);
  if (node.has('inFeatures')) return [node.scalar('inFeatures'), outputs];
  const elements = weight ? multiply(product(weight), codesPerElement(node, 'weight')) : null;
  return [floorDivide(elements, outputs), outputs];
}

function linear(node: Node): TensorFact {
  const { elementType, shape } = node.tensor('x');
  const [inputs, outputs] = featuresOf(node);
  if (node.flag('asRows')) {
    return tensor(elementType, [shape ? evenly(product(shape), inputs, shape) : null, outputs]);
  }
  if (!shape) return tensor(elementType);
  const axis = axisOf(node.int('axis', -1), shape.length);
  const subject = (): string =>
    `${showShape(shape)} and ${showShape([inputs, outputs])} cannot be multiplied`;
  agreed(product(shape.slice(axis)), inputs, subject);
  return tensor(elementType, [...shape.slice(0, axis), outputs]);
}

function attention(node: Node): TensorFact {
  const [query, key, value] = ['query', 'key', 'value'].map((role) => node.shape(role));
  const subject = (): string =>
    `the queries ${showShape(query)} do not fit the keys ${showShape(key)}`;
  agreed(query?.at(-1) ?? null, key?.at(-1) ?? null, subject);
  if (query && node.flag('broadcastsMask') && node.has('mask'))
    fitMask(node.shape('mask'), query.with(-1, key?.at(-2) ?? null));
  return tensor(node.type('query'), query?.with(-1, value?.at(-1) ?? null));
}

/** A mask is broadcast to the scores, and never the other way round. */
function fitMask(mask: Shape | undefined, scores: Shape): void {
  const subject = (): string =>
    `the mask ${showShape(mask)} does not fit the scores ${showShape(scores)}`;
  mask?.forEach((size, axis) => {
    const own = scores[axis - mask.length + scores.length] ?? null;
    if (typeof size === 'number' && size !== 1) agreed(size, own, subject);
    else broadcastSize(size, own, subject);
  });
}

/** The letters of an einsum's operands and of its result, with one dot for an ellipsis. */
export function equationOf(node: Node): [terms: string[], result: string | undefined] {
  const equation = node.text('equation').replaceAll(' ', '').replaceAll('...', '.');
  const [left, right] = equation.split('->');
  return [left.split(','), right];
}

function einsum(node: Node): TensorFact {
  const [terms, right] = equationOf(node);
  const operands = node.tensors('values');
  if (terms.length !== operands.length) throw UNKNOWN_ARGUMENT;
  const type = operands[0].elementType;

  const sizes = new Map<string, Size>();
  let batch: Shape | undefined = [];
  for (const [input, term] of terms.entries()) {
    const dots = term.indexOf('.');
    const letters = [...term.replace('.', '')];
    const { shape } = operands[input];
    if (shape && dots < 0 && shape.length !== letters.length) {
      throw new ShapeError(`${showShape(shape)} does not have the axes “${term}”`);
    }
    if (shape) needRank(shape, letters.length);
    const extra = (shape?.length ?? 0) - letters.length;
    if (dots >= 0) batch = broadcast(batch, shape?.slice(dots, dots + extra));
    letters.forEach((letter, i) => {
      const size = shape?.[dots >= 0 && i >= dots ? i + extra : i] ?? null;
      const earlier = sizes.get(letter);
      const subject = (): string => `the operands disagree on “${letter}”`;
      sizes.set(letter, earlier === undefined ? size : broadcastSize(earlier, size, subject));
    });
  }

  const left = terms.join('');
  const once = [...sizes.keys()].filter((each) => left.indexOf(each) === left.lastIndexOf(each));
  const result = [...(right ?? `.${once.sort().join('')}`)];
  if (result.some((letter) => letter !== '.' && !sizes.has(letter))) throw UNKNOWN_ARGUMENT;
  if (result.includes('.') && !batch) return tensor(type);
  const sizesOf = (letter: string): Shape =>
    letter === '.' ? (batch ?? []) : [sizes.get(letter) ?? null];
  return tensor(type, result.flatMap(sizesOf));
}

export const MATRICES = {
  linear,
  matmul,
  einsum,
  attention,
  rotary: likeInput,
  mixtureOfExperts: likeInput,
};
