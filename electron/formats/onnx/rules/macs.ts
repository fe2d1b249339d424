// The MACs of the operators that have no shared formula, or whose operands come in many forms.
import { add } from '../../../model/sizes/arithmetic';
import { elementCount } from '../../../model/tensor/tensor';
import { known } from '../../../semantics/errors';
import { attentionMacs, noMacs, opaque, resultCount } from '../../../semantics/macs';
import type { Formulas } from '../../../semantics/mapping';
import type { Formula, Node } from '../../../semantics/node';

/** The length of keys that have the heads side by side, by head, or packed with their values. */
function keyLength(node: Node, input: number): number {
  const shape = node.fixedShape(input);
  return known(shape.at(shape.length === 4 ? 2 : 1));
}

function cachedLength(node: Node, cache: number): number {
  return node.has(cache) ? known(node.fixedShape(cache).at(-2)) : 0;
}

/** With a stated length, the cache is a buffer of which only the data says how full it is. */
const isBuffered = (node: Node): boolean => node.has('past_sequence_length');

function attentionWithCache(cache: number): Formula {
  return (node) => {
    if (isBuffered(node)) return null;
    const isPacked = node.fixedShape(0).length === 5;
    const keys = keyLength(node, node.has(1) ? 1 : 0) + cachedLength(node, cache);
    return attentionMacs(node.count(0) / (isPacked ? 3 : 1), resultCount(node), keys);
  };
}

/** The keys are all that the cache has room for after this step. */
const groupQueryAttention: Formula = (node) => {
  const keys = node.has(3) ? known(node.resultShape(1).at(2)) : keyLength(node, 0);
  return attentionMacs(resultCount(node), resultCount(node), keys);
};

/** Attention that makes its queries, keys and values with one weight. */
function projectingAttention(cache: number): Formula {
  return (node) => {
    if (isBuffered(node)) return null;
    const [batch, length] = node.fixedShape(0);
    const [tokens, outputs] = [batch * length, resultCount(node)];
    const queries = (tokens * known(node.fixedShape(1).at(1)) - outputs) / 2;
    const keys = length + cachedLength(node, cache);
    return add(tokens * node.count(1), attentionMacs(queries, outputs, keys));
  };
}

const causalConv: Formula = (node) => resultCount(node) * elementCount(node.fixedShape(1).slice(1));

const linearModel: Formula = (node) =>
  elementCount(node.fixedShape(0).slice(0, -1)) * known(node.items('coefficients')).length;

export const STANDARD: Formulas = {
  'Attention FlexAttention': attentionWithCache(4),
  CausalConvWithState: causalConv,
  'GRUUnit Gradient DisentangledAttention_TRT': opaque,
  'LinearClassifier LinearRegressor': linearModel,
  'TreeEnsemble TreeEnsembleClassifier TreeEnsembleRegressor': noMacs,
};

export const RUNTIME: Formulas = {
  Attention: projectingAttention(4),
  QAttention: projectingAttention(8),
  MultiHeadAttention: attentionWithCache(6),
  GroupQueryAttention: groupQueryAttention,
  CausalConvWithState: causalConv,
  'EmbedLayerNormalization GemmaRotaryEmbedding': noMacs,
  MatMulFpQ4: (node) => resultCount(node) * known(node.fixedShape(0).at(-1)),
  'EPContext Snpe AttnLSTM CDist WordConvEmbedding SparseToDenseMatMul': opaque,
  'QOrderedAttention QOrderedLongformerAttention QOrderedMatMul': opaque,
  'DecoderMaskedMultiHeadAttention DecoderMaskedSelfAttention LongformerAttention': opaque,
  'GatedRelativePositionBias SparseAttention': opaque,
};
