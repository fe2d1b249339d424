// ATen operators that no shared one stands for, or that have further results.
import { known } from '../../semantics/errors';
import { tensor, type Fact, type Shape, type TensorFact } from '../../semantics/facts';
import type { Rules } from '../../semantics/mapping';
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

export const RULES: Rules = {
  native_layer_norm: withStatistics(layerStatistics),
  native_group_norm: withStatistics((node) => [node.scalar('N'), node.scalar('group')]),
  _native_batch_norm_legit_no_training: withStatistics(() => [0]),
  'max min var_mean': withSecondResult,
  index: reshaping(index),
  glu: reshaping(gatedLinearUnit),
  masked_select: () => tensor(undefined, [null]),
  choose_qparams_per_token_asymmetric: scalesByToken,
};
