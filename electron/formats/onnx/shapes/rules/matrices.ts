import { product } from '../../../../model/sizes/arithmetic';
import type { Size } from '../../../../model/sizes/expression';
import { agreed, broadcast, broadcastSize, likeInput, needRank, reshaping } from '../axes';
import { MalformedError, showShape } from '../errors';
import { tensor, type Shape, type TensorFact } from '../facts';
import type { Node, Rule, Rules } from '../node';

/** The shape of NumPy's matmul: a vector is a matrix whose added axis is taken away again. */
function matrixProduct(a: Shape | undefined, b: Shape | undefined): Shape | undefined {
  if (!a || !b) return undefined;
  needRank(a, 1);
  needRank(b, 1);
  const subject = (): string => `${showShape(a)} and ${showShape(b)} cannot be multiplied`;
  agreed(a[a.length - 1], b[Math.max(b.length - 2, 0)], subject);
  const batch = broadcast(a.slice(0, -2), b.slice(0, -2), subject) ?? [];
  return [...batch, ...a.slice(-2, -1), ...(b.length > 1 ? b.slice(-1) : [])];
}

function swapLast(shape: Shape): Shape {
  return [...shape.slice(0, -2), ...shape.slice(-2).reverse()];
}

/** The positions are those of the two matrices and of what is added. */
function gemmShape(node: Node, left = 0, right = 1, bias = 2): Shape | undefined {
  const operand = (input: number, flag: string): Shape => {
    const shape = node.shape(input);
    // The first exporters relied on Caffe2, which flattens the axes after the first.
    const isFirstGemm = node.operation.operator.name === 'Gemm' && node.opset < 7;
    const isFlattened = isFirstGemm && shape && shape.length > 2;
    const matrix = isFlattened ? [shape[0], product(shape.slice(1))] : node.ranked(input, 2);
    return node.flag(flag) ? swapLast(matrix) : matrix;
  };
  const shape = matrixProduct(operand(left, 'transA'), operand(right, 'transB'));
  if (node.has(bias)) broadcast(shape, node.shape(bias));
  return shape;
}

const gemm: Rule = (node) => tensor(node.type(0) ?? node.type(1), gemmShape(node));
const plainShape = (node: Node, right = 1): Shape | undefined =>
  matrixProduct(node.shape(0), node.shape(right));

function fusedMatMul(node: Node): TensorFact {
  const [a, b] = ['A', 'B'].map((side, input) => {
    let shape = node.shape(input);
    if (shape && shape.length > 2 && node.flag(`transBatch${side}`)) {
      shape = [...shape.slice(1, -1), shape[0], ...shape.slice(-1)];
    }
    return shape && node.flag(`trans${side}`) ? swapLast(shape) : shape;
  });
  return tensor(node.type(0), matrixProduct(a, b));
}

/** The weight is packed, so attributes give its sizes. */
function packedShape(node: Node): Shape {
  return [node.positive('K'), node.positive('N')];
}

function einsum(node: Node): TensorFact {
  const [left, right] = node
    .text('equation')
    .replaceAll(' ', '')
    .replaceAll('...', '.')
    .split('->');
  const terms = left.split(',');
  const operands = node.tensors();
  if (terms.length !== operands.length) throw new MalformedError();

  const sizes = new Map<string, Size>();
  let batch: Shape | undefined = [];
  for (const [input, term] of terms.entries()) {
    const dots = term.indexOf('.');
    const letters = [...term.replace('.', '')];
    const shape = dots < 0 ? node.ranked(input, letters.length) : node.shape(input);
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

  const once = [...sizes.keys()].filter((each) => left.indexOf(each) === left.lastIndexOf(each));
  const result = [...(right ?? `.${once.sort().join('')}`)];
  if (result.some((letter) => letter !== '.' && !sizes.has(letter))) throw new MalformedError();
  if (result.includes('.') && !batch) return tensor(node.type(0));
  const sizesOf = (letter: string): Shape =>
    letter === '.' ? (batch ?? []) : [sizes.get(letter) ?? null];
  return tensor(node.type(0), result.flatMap(sizesOf));
}

export const STANDARD: Rules = {
  Det: reshaping((shape) => {
    needRank(shape, 2);
    return shape.slice(0, -2);
  }),
  Einsum: einsum,
  Gemm: gemm,
  MatMul: (node) => tensor(node.type(0) ?? node.type(1), plainShape(node)),
  MatMulInteger: (node) => tensor('int32', plainShape(node)),
  QLinearMatMul: (node) => tensor(node.type(7), plainShape(node, 3)),
};

export const RUNTIME: Rules = {
  CDist: (node) =>
    tensor(node.type(0), matrixProduct(node.ranked(0, 2), swapLast(node.ranked(1, 2)))),
  'DynamicQuantizeMatMul GemmFastGelu': (node) => tensor(node.type(0), plainShape(node)),
  FusedGemm: gemm,
  'FusedMatMul FusedMatMulActivation TransposeMatMul': fusedMatMul,
  GemmFloat8: (node) => tensor(node.codedType('dtype', 'float32'), gemmShape(node)),
  Inverse: likeInput,
  MatMulBnb4(node) {
    const weight = node.flag('transB', true) ? packedShape(node) : swapLast(packedShape(node));
    return tensor(node.type(0), matrixProduct(node.shape(0), weight));
  },
  MatMulIntegerToFloat: (node) => tensor(node.type(2), plainShape(node)),
  MatMulNBits: (node) => tensor(node.type(0), matrixProduct(node.shape(0), packedShape(node))),
  QGemm: (node) => tensor(node.has(8) ? node.type(8) : 'float32', gemmShape(node, 0, 3, 6)),
};
