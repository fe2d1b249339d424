// The sizes of a layer with a stored weight, whichever operator computes it.
import { product } from '../model/sizes/arithmetic';
import type { Size } from '../model/sizes/expression';
import { isFixed } from './elements';
import { known, unlessUnknown } from './errors';
import type { Node } from './node';
import { kernelOf } from './shapes/rules/convolution';
import { equationOf, factorsOf, featuresOf } from './shapes/rules/matrices';

/** A size is undefined where the operation does not tell it. */
export interface LayerSizes {
  /** The features or channels that it takes and gives. */
  readonly inputs?: number;
  readonly outputs?: number;
  /** Empty for a product of matrices. */
  readonly kernel: readonly number[];
  readonly strides: readonly number[];
  readonly isDepthwise: boolean;
}

const counted = (size: Size): number | undefined => (typeof size === 'number' ? size : undefined);

function dense(inputs: Size, outputs: Size): LayerSizes {
  return {
    inputs: counted(inputs),
    outputs: counted(outputs),
    kernel: [],
    strides: [],
    isDepthwise: false,
  };
}

/** `weight` is the position of the stored one among the operands of a product. */
export function layerSizesOf(node: Node, weight: number): LayerSizes | undefined {
  return unlessUnknown(() => {
    switch (node.meaning?.operator) {
      case 'linear':
        return dense(...featuresOf(node));
      case 'matmul': {
        const matrix = factorsOf(node)[weight];
        const [rows = null, columns = null] =
          matrix?.length === 1 ? [matrix[0], 1] : (matrix?.slice(-2) ?? []);
        return weight === 1 ? dense(rows, columns) : dense(columns, rows);
      }
      case 'einsum':
        return ofEinsum(node, weight);
      default:
        return ofConvolution(node);
    }
  });
}

function ofEinsum(node: Node, weight: number): LayerSizes {
  const [terms] = equationOf(node);
  const shape = node.tensors('values').at(weight)?.shape;
  if (terms.length !== 2 || shape?.length !== terms[weight].length) return dense(null, null);
  const isShared = (_: Size, axis: number): boolean =>
    terms[1 - weight].includes(terms[weight][axis]);
  return dense(
    product(shape.filter(isShared)),
    product(shape.filter((size, axis) => !isShared(size, axis))),
  );
}

function ofConvolution(node: Node): LayerSizes | undefined {
  const { kernel, strides, inputs, outputs, isDepthwise } = known(kernelOf(node));
  if (!isFixed(kernel)) return undefined;
  return { inputs: counted(inputs), outputs: counted(outputs), kernel, strides, isDepthwise };
}
