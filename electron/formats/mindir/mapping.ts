import rows from '#generated/mappings/mindir.json';
import { cached } from '../../model/memoize';
import { multiply, product } from '../../model/sizes/arithmetic';
import { sizesIn, type ValueType } from '../../model/value-type';
import { known } from '../../semantics/errors';
import { ABSENT, listing, tensor, type Fact } from '../../semantics/facts';
import { noMacs } from '../../semantics/macs';
import { mappingsOf, type Dialect } from '../../semantics/mapping';
import type { Formula, Mapping, Node, Rule } from '../../semantics/node';
import { sharedResults } from '../../semantics/shapes/apply';
import { broadcast } from '../../semantics/shapes/axes';
import {
  attentionResult,
  attentionScores,
  fusedAttentionMacs,
  gated,
  quantizedProduct,
} from '../geir/kernels';
import { ADAPTERS } from './adapters';
import { CONTROL_RULES, RULES } from './control';

/** A tuple may have more members than its shared operator has results, so an index is no conflict. */
function item(node: Node): Fact {
  const [tuple, index] = [node.factAt(0), node.scalar(node.has(1) ? 1 : 'index')];
  if (tuple === ABSENT) return tuple;
  if (typeof index !== 'number') return undefined;
  if (tuple?.kind === 'sequence') return tuple.items?.[index];
  if (tuple?.kind !== 'tensor' || tuple.shape?.length !== 1) return undefined;
  return tensor(tuple.elementType, [], [tuple.elements?.at(index) ?? null]);
}

function tupleLength(node: Node): Fact {
  const tuple = node.factAt(0);
  const length = tuple?.kind === 'tensor' ? tuple.shape?.at(0) : undefined;
  return tensor(undefined, [], [length ?? null]);
}

function tupleToTensor(node: Node): Fact {
  const isFlat =
    node.tensors(0).every(({ shape }) => shape?.length === 0) || node.factAt(0)?.kind === 'tensor';
  const elements = isFlat ? node.elements(0) : undefined;
  return tensor(undefined, elements && [elements.length], elements);
}

/** The first result is the only one of which the shape is that of the shared operator's. */
const firstOfTuple: Rule = (node) => {
  const [results] = sharedResults(node);
  return listing(known(results?.kind === 'sequence' ? results.items : undefined).slice(0, 1));
};

/** All weights and biases are in one flat tensor, so the attributes give the sizes. */
function stackedRecurrence(gates: number): Formula {
  return (native) => {
    const node = known(native.shared);
    const [hidden, directions] = [node.int('hidden'), node.int('directions')];
    const later = (node.int('layers', 1) - 1) * (directions + 1) * hidden;
    const weights = directions * gates * hidden * (native.int('input_size') + hidden + later);
    return multiply(product(known(node.shape('x')).slice(0, -1)), weights);
  };
}

export const DIALECT: Dialect = {
  rows,
  adapters: ADAPTERS,
  statesElementTypes: true,
  controlRules: CONTROL_RULES,
  rules: {
    ...RULES,
    'TupleGetItem tuple_getitem RealTupleGetItem ListGetItem list_getitem': item,
    sequence_len: tupleLength,
    'TupleToTensor ListToTensor': tupleToTensor,
    TensorToTuple: (node) => (node.shape(0)?.length === 1 ? node.input(0) : undefined),
    TensorToScalar: (node) => tensor(undefined, [], [node.scalar(0)]),
    'AddExt AddScalar SubExt SubScalar': (node) =>
      sharedResults(node).at(0) ?? tensor(undefined, broadcast(node.shape(0), node.shape(1))),
    'ArgMaxWithValue ArgMinWithValue MaxDim MinDim': (node) => {
      const { shape } = known(sharedResults(node).find((fact) => fact?.kind === 'tensor'));
      return listing([tensor(undefined, shape), tensor(undefined, shape)]);
    },
    'Dropout DropoutExt MaxPoolWithMask': firstOfTuple,
    'QuantBatchMatmul WeightQuantBatchMatmul': quantizedProduct,
    'Swiglu GLU': gated,
    PromptFlashAttention: attentionResult,
    FlashAttentionScore: (node) => listing(attentionScores(node)),
  },
  formulas: {
    'LSTM CudnnLSTM': stackedRecurrence(4),
    'GRUV2 CudnnGRU': stackedRecurrence(3),
    'PromptFlashAttention FlashAttentionScore': fusedAttentionMacs,
    ApplyRotaryPosEmb: noMacs,
  },
};

/** Releases and converters differ on whether a result comes in a tuple, so the file decides. */
function asStored(fact: Fact, stored: ValueType | undefined): Fact {
  if (stored?.kind === 'tensor' && fact?.kind === 'sequence') return fact.items?.at(0);
  if (fact?.kind !== 'tensor') return fact;
  if (stored?.kind === 'sequence') return undefined;
  // The first releases store a scalar's shape as that of one element.
  const isScalar = fact.shape?.length === 0 && sizesIn(stored)?.join() === '1';
  return isScalar ? tensor(fact.elementType, [1], fact.elements) : fact;
}

const plainMappingOf = mappingsOf(DIALECT);

export const mappingOf = cached((name: string): Mapping => {
  const own = plainMappingOf(name);
  const rule: Rule = (node) => {
    const [result] = [(own.rule ?? sharedResults)(node)].flat();
    return asStored(result, node.site.model.values.at(node.operation.outputs[0])?.type);
  };
  return { ...own, rule };
});
