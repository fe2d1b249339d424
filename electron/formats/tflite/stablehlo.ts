// The StableHLO operators that no shared one stands for. A list that is left out is empty.
import { add, multiply, product, subtract, sum } from '../../model/sizes/arithmetic';
import { max } from '../../model/sizes/comparison';
import { floorDivide } from '../../model/sizes/division';
import type { Size } from '../../model/sizes/expression';
import { known } from '../../semantics/errors';
import type { Fact, TensorFact } from '../../semantics/facts';
import { resultCount } from '../../semantics/macs';
import type { Rules } from '../../semantics/mapping';
import type { Formula, Node } from '../../semantics/node';
import { sharedResults } from '../../semantics/shapes/apply';
import { positions } from '../../semantics/shapes/windows';
import { shaped } from '../tensorflow/rules/tensors';

const listOf = (node: Node, name: string): number[] => node.ints(name) ?? [];

/** The span of elements that stand `step` apart. */
export const dilated = (size: Size, step: Size): Size => add(multiply(subtract(size, 1), step), 1);

/** The places of a window along one axis. `dilations` name those of the input and of the window. */
function slide(node: Node, axis: number, size: Size, kernel: Size, dilations: string[]): Size {
  const [ofInput, ofWindow] = dilations.map((name) => listOf(node, name)[axis] ?? 1);
  const [before = 0, after = 0] = listOf(node, 'padding').slice(2 * axis);
  const [extent, stride] = [dilated(kernel, ofWindow), listOf(node, 'window_strides')[axis] ?? 1];
  return max(
    positions(dilated(size, ofInput), { extent, stride, before, after, isSame: false }),
    0,
  );
}

function convolution(node: Node): TensorFact {
  const [input, kernel] = [known(node.shape(0)), known(node.shape(1))];
  const [ofInput, ofKernel, ofResult] = ['input', 'kernel', 'output'].map((side) =>
    listOf(node, `${side}_spatial_dimensions`),
  );
  const batch = input[node.int('input_batch_dimension')];
  const sizes = new Map([
    [node.int('output_batch_dimension'), floorDivide(batch, node.int('batch_group_count') || 1)],
    [node.int('output_feature_dimension'), kernel[node.int('kernel_output_feature_dimension')]],
  ]);
  ofResult.forEach((axis, i) => {
    const [size, window] = [known(input[ofInput[i]]), known(kernel[ofKernel[i]])];
    sizes.set(axis, slide(node, i, size, window, ['lhs_dilation', 'rhs_dilation']));
  });
  return shaped(input.map((_, axis) => sizes.get(axis) ?? null));
}

export const convolutionMacs: Formula = (node) => {
  const slice = node.fixedShape(1).toSpliced(node.int('kernel_output_feature_dimension'), 1);
  return multiply(resultCount(node), product(slice));
};

function reduceWindow(node: Node): TensorFact {
  const [window, dilations] = [
    listOf(node, 'window_dimensions'),
    ['base_dilations', 'window_dilations'],
  ];
  const shape = node.ranked(0, window.length);
  return shaped(shape.map((size, axis) => slide(node, axis, size, window[axis], dilations)));
}

function pad(node: Node): TensorFact {
  const [low, high, interior] = ['edge_padding_low', 'edge_padding_high', 'interior_padding'].map(
    (name) => listOf(node, name),
  );
  const padded = (size: Size, axis: number): Size =>
    sum([low[axis] ?? 0, dilated(size, (interior[axis] ?? 0) + 1), high[axis] ?? 0]);
  return shaped(node.shape(0)?.map(padded));
}

/** The slices' axes go to `offset_dims`, and the indices' axes fill the others. */
function gather(node: Node): TensorFact {
  const collapsed = listOf(node, 'collapsed_slice_dims');
  const slice = listOf(node, 'slice_sizes').filter((_, axis) => !collapsed.includes(axis));
  const sizes = known(node.shape(1)).toSpliced(node.int('index_vector_dim'), 1);
  listOf(node, 'offset_dims').forEach((axis, i) => sizes.splice(axis, 0, known(slice.at(i))));
  return shaped(sizes);
}

/** An operator that takes several operands at once gives a result of one shape for each. */
function forEachResult(rule: (node: Node) => Fact): (node: Node) => Fact[] {
  return (node) => Array<Fact>(node.outputCount).fill(rule(node));
}

export const STABLEHLO: Rules = {
  STABLEHLO_CONVOLUTION: convolution,
  STABLEHLO_REDUCE: forEachResult((node) => sharedResults(node)[0]),
  STABLEHLO_REDUCE_WINDOW: forEachResult(reduceWindow),
  'STABLEHLO_SCATTER STABLEHLO_SORT': forEachResult((node) => shaped(node.shape(0))),
  STABLEHLO_PAD: pad,
  STABLEHLO_GATHER: gather,
  STABLEHLO_DYNAMIC_SLICE: (node) => shaped(listOf(node, 'slice_sizes')),
};
