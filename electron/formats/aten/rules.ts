// ATen operators that no shared one stands for, or that have further results.
import { add, multiply, product, subtract, sum } from '../../model/sizes/arithmetic';
import { floorDivide } from '../../model/sizes/division';
import type { Size } from '../../model/sizes/expression';
import { known } from '../../semantics/errors';
import { tensor, type Fact, type Shape, type TensorFact } from '../../semantics/facts';
import type { Formulas, Rules } from '../../semantics/mapping';
import type { Node, Rule } from '../../semantics/node';
import { sharedResults } from '../../semantics/shapes/apply';
import { axisOf, broadcast, evenly, needRank, reshaping } from '../../semantics/shapes/axes';

/** A normalization also gives the mean and the inverse deviation that it used. */
function withStatistics(shapeOf: (node: Node) => Shape | undefined): Rule {
  return (node) => {
    const statistic = tensor(undefined, shapeOf(node));
    return [sharedResults(node)[0], statistic, statistic];
  };
}

function layerStatistics(node: Node): Shape | undefined {
  const { length } = known(node.sizes('normalized_shape'));
  return node.shape('input')?.map((size, axis, shape) => (axis < shape.length - length ? size : 1));
}

/** The second result has the indices, or the mean. */
function withSecondResult(node: Node): Fact[] {
  const [first] = sharedResults(node);
  return [first, first?.kind === 'tensor' ? tensor(undefined, first.shape) : undefined];
}

/** What an index tensor picks, and how many axes it takes. A mask picks what only a run knows. */
function selectionBy({ elementType, shape }: TensorFact): [picked: Shape, axes: number] {
  const isMask = ['bool', 'uint8'].includes(known(elementType));
  return isMask ? [[null], known(shape).length] : [known(shape), 1];
}

/** NumPy's advanced indexing: the picks replace the indexed axes, or come first if those are apart. */
function index(shape: Shape, node: Node): Shape | undefined {
  const indexed: number[] = [];
  let [picked, axis]: [Shape | undefined, number] = [[], 0];
  for (let position = 1; position < node.inputCount; position++) {
    const [picks, axes] = node.has(position) ? selectionBy(node.tensor(position)) : [undefined, 1];
    for (let i = 0; picks && i < axes; i++) indexed.push(axis + i);
    if (picks) picked = broadcast(picked, picks);
    axis += axes;
  }
  needRank(shape, axis);
  const areAdjacent = indexed.every((each, i) => each === indexed[0] + i);
  const kept = shape.filter((_, each) => !indexed.includes(each));
  return picked && kept.toSpliced(areAdjacent ? indexed[0] : 0, 0, ...picked);
}

function gatedLinearUnit(shape: Shape, node: Node): Shape {
  const axis = axisOf(node.int('dim'), shape.length);
  return shape.with(axis, evenly(shape[axis], 2, shape));
}

function scalesByToken(node: Node): TensorFact[] {
  const column = tensor(undefined, node.shape('input')?.with(-1, 1));
  return [column, column];
}

/** A rule that changes the size of the axis `dim`. */
function resizing(sizeOf: (size: Size, node: Node, axis: number) => Size): Rule {
  return reshaping((shape, node) => {
    const axis = axisOf(node.int('dim'), shape.length);
    return shape.with(axis, sizeOf(shape[axis], node, axis));
  });
}

function differences(size: Size, node: Node, axis: number): Size {
  const ends = ['prepend', 'append'].filter((name) => node.has(name));
  return subtract(
    sum([size, ...ends.map((name) => node.shape(name)?.[axis] ?? null)]),
    node.int('n'),
  );
}

function repeatInterleave(node: Node): Fact {
  const isUniform = node.shape('repeats')?.length === 0;
  const repeats = isUniform ? node.scalar('repeats') : null;
  const shape = node.shape('self');
  if (!node.has('dim'))
    return tensor(node.type('self'), [multiply(product(shape ?? [null]), repeats)]);
  const axis = axisOf(node.int('dim'), known(shape).length);
  return tensor(node.type('self'), shape?.with(axis, multiply(shape[axis], repeats)));
}

const windowCount = (size: Size, extent: Size, step: number): Size =>
  add(floorDivide(subtract(size, extent), step), 1);

function unfold(shape: Shape, node: Node): Shape {
  const [axis, size] = [axisOf(node.int('dimension'), shape.length), node.scalar('size')];
  return [...shape.with(axis, windowCount(shape[axis], size, node.positive('step'))), size];
}

/** Each window of an image becomes a column. */
function imageToColumns(shape: Shape, node: Node): Shape {
  needRank(shape, 3);
  const [kernel, dilation, padding, stride] = ['kernel_size', 'dilation', 'padding', 'stride'].map(
    (name) => [0, -1].map((end) => known(node.ints(name)?.at(end))),
  );
  const counts = shape
    .slice(-2)
    .map((size, i) =>
      windowCount(add(size, 2 * padding[i]), dilation[i] * (kernel[i] - 1) + 1, stride[i]),
    );
  return [...shape.slice(0, -3), product([shape[shape.length - 3], ...kernel]), product(counts)];
}

function meshGrid(node: Node): Fact[] {
  const lines = node.tensors('tensors');
  const sizes = lines.map(({ shape }) => product(shape ?? [null]));
  const isCartesian = node.text('indexing', 'ij') === 'xy' && sizes.length > 1;
  const shape = isCartesian ? [sizes[1], sizes[0], ...sizes.slice(2)] : sizes;
  return lines.map(({ elementType }) => tensor(elementType, shape));
}

function oneHot(shape: Shape, node: Node): Shape {
  const classes = node.scalar('num_classes');
  return [...shape, classes === -1 ? null : classes];
}

/** The result of one of the fused kernels that `nn.Transformer` uses for inference. */
const likeTokens: Rule = (node) => tensor(node.type(0), node.shape(0));

/** Each token meets these weights once, and the tokens of its sequence twice. */
function fusedLayerMacs(node: Node, weights: readonly string[]): Size {
  const [batch, length, width] = node.ranked(0, 3);
  const perToken = sum([...weights.map((name) => node.count(name)), product([2, length, width])]);
  return product([batch, length, perToken]);
}

const PROJECTIONS = ['qkv_weight', 'proj_weight'];

export const FORMULAS: Formulas = {
  _native_multi_head_attention: (node) => fusedLayerMacs(node, PROJECTIONS),
  _transformer_encoder_layer_fwd: (node) =>
    fusedLayerMacs(node, [...PROJECTIONS, 'ffn_weight_1', 'ffn_weight_2']),
};

export const RULES: Rules = {
  '_native_multi_head_attention _transformer_encoder_layer_fwd': likeTokens,
  diff: resizing(differences),
  repeat_interleave: repeatInterleave,
  unfold: reshaping(unfold),
  im2col: reshaping(imageToColumns),
  meshgrid: meshGrid,
  one_hot: reshaping(oneHot),
  outer: reshaping(([rows], node) => [rows, node.ranked('vec2', 1)[0]]),
  as_strided: (node) => tensor(node.type('self'), node.sizes('size')),
  view_as_real: reshaping((shape) => [...shape, 2]),
  view_as_complex: reshaping((shape) => shape.slice(0, -1)),
  polar: (node) => tensor(undefined, broadcast(node.shape('abs'), node.shape('angle'))),
  native_layer_norm: withStatistics(layerStatistics),
  native_group_norm: withStatistics((node) => [node.scalar('N'), node.scalar('group')]),
  _native_batch_norm_legit_no_training: withStatistics(() => [0]),
  'max min var_mean': withSecondResult,
  index: reshaping(index),
  glu: reshaping(gatedLinearUnit),
  masked_select: () => tensor(undefined, [null]),
  choose_qparams_per_token_asymmetric: scalesByToken,
};
