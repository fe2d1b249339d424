import rows from '#generated/mappings/geir.json';
import { cached } from '../../model/memoize';
import type { Operation } from '../../model/model';
import { known, unlessUnknown } from '../../semantics/errors';
import { factOfType, tensor, type Fact } from '../../semantics/facts';
import { noMacs } from '../../semantics/macs';
import { mappingsOf, type Dialect } from '../../semantics/mapping';
import type { Mapping, Node, Rule } from '../../semantics/node';
import { sharedResults } from '../../semantics/shapes/apply';
import { ofSameRank } from '../../semantics/shapes/axes';
import { contradiction } from '../../semantics/shapes/stored';
import { ADAPTERS } from './adapters';
import { ELEMENT_TYPE_CODES } from './attributes';
import { callOf } from './facts';
import {
  attentionResult,
  attentionScores,
  fusedAttentionMacs,
  gated,
  quantizedProduct,
} from './kernels';
import { hasCompiledSizes, tiled, view } from './tiles';
import { readType } from './types';

const CONVOLUTIONS = `Conv2D Conv3D Conv2DCompress DepthwiseConv2D Deconvolution Conv2DTranspose
  Conv2DTransposeD Conv2DBackpropInput Conv2DBackpropInputD`.replace(/\s+/g, ' ');

/** Fusing drops a convolution's strides and pads, and then only the batch follows from its input. */
function convolution(native: Node): Fact[] {
  const node = known(native.shared);
  if (node.has('strides') || !callOf(node.operation)?.isFused) return sharedResults(native);
  const { elementType, shape } = ofSameRank(node);
  return [tensor(elementType, shape?.with(0, known(node.shape('x'))[0]))];
}

function shapeOf(fact: Fact): Fact {
  const shape = fact?.kind === 'tensor' ? fact.shape : undefined;
  return tensor(undefined, [shape?.length ?? null], shape);
}

const allInputs = (node: Node): Fact[] => node.operation.inputs.map((_, i) => node.factAt(i));

export const DIALECT: Dialect = {
  rows,
  adapters: ADAPTERS,
  statesElementTypes: true,
  elementTypeOf: (code) => ELEMENT_TYPE_CODES[Number(code)],
  view,
  rules: {
    [CONVOLUTIONS]: convolution,
    PromptFlashAttention: attentionResult,
    FlashAttentionScore: attentionScores,
    'QuantBatchMatmul QuantBatchMatmulV3 WeightQuantBatchMatmulV2': quantizedProduct,
    'SwiGlu GeGlu GLU': gated,
    'ArgMaxWithValue ArgMinWithValue': (node) => [...sharedResults(node), ...sharedResults(node)],
    // The shared operators' second result is a mask or indices of the same shape, and theirs is packed.
    'MaxPoolWithArgmax Dropout': (node) => sharedResults(node)[0],
    IdentityN: allInputs,
    ShapeN: (node) => allInputs(node).map(shapeOf),
  },
  formulas: {
    'PromptFlashAttention FlashAttentionScore': fusedAttentionMacs,
    'Embedding EmbeddingBag ApplyRotaryPosEmb MemSet AippConfig': noMacs,
  },
};

const plainMappingOf = mappingsOf(DIALECT);

const ELEMENTWISE = 'AutomaticBufferFusionOp';

/** A fused operator has the type of its first part, whose meaning holds only if that is a layer. */
function mappingFor(operation: Operation, own: Mapping): Mapping {
  const { kind, name } = operation.operator;
  if (!callOf(operation)?.isFused || kind === 'layer') return own;
  const isElementwise = ['arithmetic', 'activation'].includes(kind) && !name.startsWith('Reduce');
  return isElementwise ? plainMappingOf(ELEMENTWISE) : own;
}

/**
 * The compiler rewrites attributes for the chip's layouts, and drops those of what it fuses. It has
 * checked the shapes that it stores, so where a rule disagrees with them, it is the rule that yields.
 */
function storing(rule: Rule): Rule {
  return (node) => {
    const { model, operation } = node.site;
    const call = callOf(operation);
    const yields = call?.isFused || (call?.isCompiled && hasCompiledSizes(node));
    const results = [yields ? unlessUnknown(() => rule(node)) : rule(node)].flat();
    return operation.outputs.map((id, position) => {
      const [value, result] = [model.values[id], results[position]];
      const fact = result?.kind === 'tensor' ? tiled(value, result) : result;
      const differs =
        fact?.kind === 'tensor' && contradiction(tensor(undefined, fact.shape), value.type);
      return yields && differs ? undefined : fact;
    });
  };
}

/** They compute nothing, so their descriptors are declarations and no results of inference. */
const SOURCES = /^(Variable|VariableV2|RefData|AippData|AippConfig)$/;

const declared: Rule = ({ operation }) =>
  factOfType(readType(callOf(operation)?.op.outputDesc?.[0]));

export const mappingOf = cached((name: string): Mapping => {
  const own = plainMappingOf(name);
  return {
    ...own,
    meaningOf: (node) => mappingFor(node.operation, own).meaningOf(node),
    rule: SOURCES.test(name) ? declared : storing(own.rule ?? sharedResults),
  };
});
