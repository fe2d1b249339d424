// Operators on tensors that have more to them than a shared one says.
import { multiply } from '../../../model/sizes/arithmetic';
import { known } from '../../../semantics/errors';
import { joinFacts, listing, sequence, tensor } from '../../../semantics/facts';
import type { Fact, Shape, TensorFact } from '../../../semantics/facts';
import type { Rules } from '../../../semantics/mapping';
import type { Node, Rule } from '../../../semantics/node';
import { sharedResults } from '../../../semantics/shapes/apply';
import { axisOf, likeInput, reshaping } from '../../../semantics/shapes/axes';
import { bySlot, withInputShape } from './side-results';

/** Before Paddle 2.5 a single number had one axis. Only its declaration tells a later one apart. */
function keepingOneAxis(rule: Rule): Rule {
  return (node) => {
    const [first, ...others] = [rule(node)].flat();
    const declared = node.site.model.values[node.operation.outputs[0]].type;
    const isScalar = declared?.kind === 'tensor' && declared.shape?.length === 0;
    if (first?.kind !== 'tensor' || first.shape?.length !== 0 || isScalar)
      return [first, ...others];
    return [{ ...first, shape: [1] }, ...others];
  };
}

/** The last hidden state, or the last cell state, of each layer and direction. */
function stateShape(node: Node): Shape {
  const passes = multiply(node.int('num_layers', 1), node.flag('is_bidirec') ? 2 : 1);
  return [passes, node.ranked(0, 3)[1], node.int('hidden_size')];
}

function recurrentLayers(node: Node): Fact[] {
  const state = tensor(node.type(0), stateShape(node));
  const states = node.text('mode', 'LSTM') === 'LSTM' ? [state, state] : [state];
  return [sharedResults(node)[0], undefined, listing(states)];
}

function meshgrid(node: Node, slot: string): TensorFact[] {
  const vectors = node.tensors(slot);
  const sizes = vectors.map(({ shape }) => (shape?.length === 0 ? 1 : (shape?.[0] ?? null)));
  return vectors.map(({ elementType }) => tensor(elementType, sizes));
}

/** A write may replace an item or add one, so only what all items share is known. */
function writeToArray(node: Node): Fact {
  if (!node.has('array')) return sequence(likeInput(node), null);
  return sequence(joinFacts(node.sequence('array').element, likeInput(node)), null);
}

const crossEntropy = bySlot((node) => {
  const shape = known(node.shape(0));
  const loss = shape.with(axisOf(node.int('axis', -1), shape.length), 1);
  return { 'Y Loss MatchX': loss, Softmax: shape };
});

/** A window that is larger than its input still gives one result. */
function pool(node: Node): Fact {
  const [result] = sharedResults(node);
  if (result?.kind !== 'tensor') return result;
  return {
    ...result,
    shape: result.shape?.map((size, axis) => (axis > 0 && size === 0 ? 1 : size)),
  };
}

export const COMMON: Rules = {
  'pool2d pool3d': pool,
  masked_select: (node) => tensor(node.type(0), [null]),
  sigmoid_cross_entropy_with_logits: likeInput,
  fused_rotary_position_embedding: (node) =>
    [0, 1, 2].map((i) => (node.has(i) ? tensor(node.type(i), node.shape(i)) : undefined)),
};

export const PROGRAM: Rules = {
  'slice strided_slice matmul matmul_v2 size arg_max arg_min p_norm frobenius_norm logsumexp':
    keepingOneAxis(sharedResults),
  'mean reduce_mean reduce_sum reduce_prod reduce_max reduce_min reduce_any reduce_all':
    keepingOneAxis(sharedResults),
  'fill_constant lod_array_length': keepingOneAxis(sharedResults),
  'squeeze squeeze2': keepingOneAxis(withInputShape),
  rnn: bySlot((node) => ({ State: stateShape(node) })),
  meshgrid: (node) => meshgrid(node, 'X'),
  write_to_array: writeToArray,
  'cross_entropy cross_entropy2 softmax_with_cross_entropy': crossEntropy,
  sequence_mask: reshaping((shape, node) => {
    const length = node.has('MaxLenTensor') ? node.scalar('MaxLenTensor') : node.int('maxlen', -1);
    return [...shape, length === -1 ? null : length];
  }),
};

export const PIR: Rules = {
  rnn: recurrentLayers,
  meshgrid: (node) => listing(meshgrid(node, 'inputs')),
};
