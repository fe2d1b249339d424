// The arguments of shared operators that TFLite does not state outright.
import { asBuffer } from '../../io/text';
import { add } from '../../model/sizes/arithmetic';
import { floorDivide } from '../../model/sizes/division';
import { isSame } from '../../model/sizes/expression';
import { shapeIn } from '../../model/value-type';
import { UNKNOWN_ARGUMENT, known } from '../../semantics/errors';
import type { Adapter } from '../../semantics/mapping';
import type { Node } from '../../semantics/node';
import { ADAPTERS as TENSORFLOW } from '../tensorflow/adapters';

const ACTIVATIONS: Partial<Record<string, string>> = {
  RELU: 'relu',
  RELU6: 'relu6',
  RELU_N1_TO_1: 'clip',
  TANH: 'tanh',
};

/** The option counts only if the second input is no list. Old converters wrote a scalar as [0]. */
const newShape: Adapter = (node) => {
  const rank = node.has(1) ? (node.shape(1)?.length ?? 1) : undefined;
  if (rank === 1) return { arguments: [1] };
  const sizes = known(node.ints('new_shape'));
  return sizes.length === 1 && sizes[0] === 0 ? [] : sizes;
};

/** With `offset`, the ends count from the starts. */
const sliceEnds: Adapter = (node) => {
  if (!node.flag('offset')) return { arguments: node.find(2) };
  const starts = known(node.sizes(1));
  return known(node.sizes(2)).map((length, axis) => add(starts[axis] ?? null, length));
};

const sequenceLayout = (node: Node): string => (node.flag('time_major') ? 'TNC' : 'NTC');

/** One result for each direction, unless they are merged. */
function sequenceResults(node: Node): string {
  const axes = sequenceLayout(node).replace('C', node.flag('merge_outputs') ? 'W' : 'H');
  return node.operation.outputs.map(() => axes).join(' ');
}

/** The last size of these recurrent weights, where both directions have the same. */
function commonHidden(forward: number, backward: number): Adapter {
  return (node) => {
    const [one, other] = [forward, backward].map((input) => node.shape(input)?.at(-1) ?? null);
    return isSame(one, other) ? one : null;
  };
}

/** The result has the batch axes, and then the free axes of each operand. */
function dotEquation(node: Node): string {
  const [left, right] = ['abcdefghijklm', 'nopqrstuvwxyz'].map((letters, input) => [
    ...letters.slice(0, known(node.shape(input)).length),
  ]);
  const [batch, contracted] = ['batching', 'contracting'].map((kind) => {
    const letters = node.ints(`lhs_${kind}_dimensions`)?.map((axis) => known(left.at(axis))) ?? [];
    node.ints(`rhs_${kind}_dimensions`)?.forEach((axis, i) => right.splice(axis, 1, letters[i]));
    return letters;
  });
  const free = [...left, ...right].filter((each) => ![...batch, ...contracted].includes(each));
  return `${left.join('')},${right.join('')}->${[...batch, ...free].join('')}`;
}

/** MediaPipe's options are a C structure: the padding, then widths and heights of stride and window. */
function packedOption(node: Node, index: number): number {
  const options = node.attribute('custom_options');
  if (typeof options !== 'object' || !('bytes' in options)) throw UNKNOWN_ARGUMENT;
  if (options.bytes.length < 4 * (index + 1)) throw UNKNOWN_ARGUMENT;
  return asBuffer(options.bytes).readInt32LE(4 * index);
}

export const packedKernel = (node: Node): number[] => [4, 3].map((i) => packedOption(node, i));

export const ADAPTERS: Record<string, Adapter> = {
  alignedCondition: TENSORFLOW.alignedCondition,
  images: TENSORFLOW.images,
  activation: (node) => ACTIVATIONS[node.text('fused_activation_function', 'NONE')],
  newShape,
  sliceEnds,
  sequenceLayout,
  sequenceResults,
  lstmHidden: commonHidden(8, 25),
  rnnHidden: commonHidden(2, 6),
  svdfUnits: (node) => floorDivide(node.ranked(1, 2)[0], node.positive('rank')),
  dotEquation,
  /** StableHLO states some results' sizes only in their type. */
  resultSizes: ({ site, operation }) =>
    known(shapeIn(site.model.values[operation.outputs[0]]?.type)).map((size) =>
      typeof size === 'number' ? size : null,
    ),
  packedPadding: (node) => known(['SAME', 'VALID'][packedOption(node, 0) - 1]),
  packedStrides: (node) => [2, 1].map((index) => packedOption(node, index)),
  packedKernel,
};
