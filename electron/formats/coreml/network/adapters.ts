// The functions that the rows for neural networks call.
import { inputName } from '../../../model/model';
import { product, subtract } from '../../../model/sizes/arithmetic';
import { max } from '../../../model/sizes/comparison';
import { known } from '../../../semantics/errors';
import type { Shape } from '../../../semantics/facts';
import { inputsFrom, viewOf, type Adapter } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { needRank } from '../../../semantics/shapes/axes';
import { pairsIn } from '../../../semantics/shapes/windows';
import { endsBefore, timesStrides } from '../shapes';

const SIDES = ['Depth', 'Height', 'Width'];
const NAMED_AXES = 'CHW';
/** The axes of a blob that `permute` numbers 0 to 3. */
const PERMUTED_AXES = [0, 2, 3, 4];

/** The file does not tell a count that is not set from 0. */
const countOr1 = (node: Node, name: string): number => node.int(name, 0) || 1;

const isSame = (node: Node): boolean =>
  node.text('padding', '') === 'same' || node.text('paddingType', '') === 'SAME';

function sameSpread(node: Node): Shape | undefined {
  if (!isSame(node)) return undefined;
  const strides = node.has('strideDepth')
    ? SIDES.map((side) => node.int(`stride${side}`))
    : (node.ints('stride') ?? [1, 1]);
  return timesStrides(node.shape(0), strides);
}

/** The weights of a transposed 3D convolution are a flat list, of which only the sizes matter. */
const volumeFilters: Adapter = (node) => {
  const outputs = node.int('outputChannels') / countOr1(node, 'nGroups');
  const kernel = SIDES.map((side) => node.int(`kernel${side}`));
  return node.has('weights')
    ? viewOf(node, 1, [node.int('inputChannels'), outputs, ...kernel])
    : undefined;
};

/** A vector is a matrix whose added axis stays in the result. */
function asMatrix(input: number): Adapter {
  return (node) => {
    const shape = node.shape(input);
    if (shape?.length !== 1) return { arguments: [input] };
    return viewOf(node, input, shape.toSpliced(input, 0, 1));
  };
}

function inputsNamed(ending: string): Adapter {
  return (node) => ({
    arguments: inputsFrom(node, 0).filter((at) => inputName(node.operation, at).endsWith(ending)),
  });
}

/** The name of a unary function, unless its input is scaled or shifted first. */
function plainFunction(node: Node): string | undefined {
  const isPlain = (node.number('scale') || 1) === 1 && node.number('shift') === 0;
  return isPlain ? node.text('type') : undefined;
}

/** C, H and W, or the sequence and those. The batch stays. */
function blobShape(node: Node): Shape {
  const [target, leading] = [known(node.ints('targetShape')), known(node.shape(0)).slice(0, -3)];
  if (target.length < 4) return [...leading, ...target];
  return [target[0], leading.length > 0 ? known(leading.at(-1)) : 1, ...target.slice(1)];
}

function allInChannels(node: Node): Shape {
  const shape = known(node.shape(0));
  needRank(shape, 3);
  return [...shape.slice(0, -3), product(shape.slice(-3)), 1, 1];
}

function orderAroundBatch(node: Node): number[] {
  const order = node.ints('axis')?.map((axis) => known(PERMUTED_AXES[axis])) ?? PERMUTED_AXES;
  return order.toSpliced(1, 0, 1);
}

/** In this mode an amount is the size to pad the axis to, on that amount's side. */
function padsUpToSizes(node: Node): Shape | undefined {
  if (!node.flag('padToGivenOutputSizeMode')) return undefined;
  const pairs = pairsIn(known(node.sizes(node.has(1) ? 1 : 'padAmounts')));
  const shape = node.ranked(0, pairs.length);
  return pairs.flatMap((pair, axis) => pair.map((size) => max(subtract(size, shape[axis]), 0)));
}

function cropAmounts(node: Node, side: number): number[] {
  return (node.ints('cropAmounts') ?? [0, 0, 0, 0]).filter((_, i) => i % 2 === side);
}

export const ADAPTERS: Record<string, Adapter> = {
  hasOneInput: (node) => node.find('input').length === 1,
  groups: (node) => countOr1(node, 'nGroups'),
  repetitions: (node) => countOr1(node, 'nRepetitions'),
  samePadding: (node) => (isSame(node) ? 'same' : undefined),
  includesLastPixel: (node) => node.text('padding', '') === 'includeLastPixel',
  sameSpread,
  volumeFilters,
  firstFeatureAxis: (node) => ((node.shape(0)?.length ?? 0) > 3 ? -3 : -1),
  leftMatrix: asMatrix(0),
  rightMatrix: asMatrix(1),
  steps: (node) => viewOf(node, 0, node.shape(0)?.slice(0, 3)),
  matrices: inputsNamed('Matrix'),
  vectors: inputsNamed('Vector'),
  normalizesInstances: (node) => node.flag('computeMeanVar') && node.flag('instanceNormalization'),
  firstNormalizedAxis: (node) => -known(node.ints('normalizedShape')).length,
  plainFunction,
  namedAxes: (node) => [...node.text('axis')].map((letter) => NAMED_AXES.indexOf(letter) - 3),
  blobShape,
  allInChannels,
  orderAroundBatch,
  padsUpToSizes,
  cropStarts: (node) => cropAmounts(node, 0),
  cropEnds: (node) => endsBefore(cropAmounts(node, 1)),
};
