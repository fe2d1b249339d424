import rows from '#generated/mappings/coreml.json';
import { known } from '../../../semantics/errors';
import { tensor, type Fact, type TensorFact } from '../../../semantics/facts';
import { noMacs, opaque } from '../../../semantics/macs';
import { mappingsOf, type Dialect, type Rules } from '../../../semantics/mapping';
import type { Node, Rule } from '../../../semantics/node';
import { sharedResults } from '../../../semantics/shapes/apply';
import { needRank, reshaping } from '../../../semantics/shapes/axes';
import { concat, cropsOf, slidingWindows, suppressed } from '../shapes';
import { ADAPTERS } from './adapters';
import { branch, loop } from './control';

/** No blob is a scalar. */
function atLeastVector(node: Node): Fact[] {
  return sharedResults(node).map((fact) =>
    fact?.kind === 'tensor' && fact.shape?.length === 0
      ? tensor(fact.elementType, [1], fact.elements)
      : fact,
  );
}

/** The result keeps the input's rank, so that the features of an image are its channels. */
function innerProduct(node: Node): TensorFact {
  const { elementType, shape } = sharedResults(node)[0] as TensorFact;
  const isImage = known(node.shape(0)).length > 3;
  return tensor(elementType, isImage ? [...known(shape), 1, 1] : shape);
}

/** A rule that gives one axis, counted from the end, the size of a setting. */
function withSize(axis: number, setting?: string): Rule {
  return reshaping((shape, node) => {
    needRank(shape, -axis);
    return shape.with(axis, setting ? node.positive(setting) : 1);
  });
}

const RULES: Rules = {
  innerProduct,
  embedding: withSize(-3, 'outputChannels'),
  embeddingND: withSize(-1, 'embeddingSize'),
  dot: withSize(-3),
  categoricalDistribution: withSize(-1, 'numSamples'),
  'squeeze argMax argMin gatherND sliceStatic sliceDynamic': atLeastVector,
  'reduceMean reduceSum reduceProd reduceMax reduceMin reduceL1 reduceL2': atLeastVector,
  'reduceLogSum reduceLogSumExp reduceSumSquare': atLeastVector,
  concatND: concat,
  slidingWindows: slidingWindows('windowSize', 'step'),
  cropResize: (node) =>
    tensor(
      undefined,
      cropsOf(node.ranked(0, 5), node.ranked(1, 5), node.ints('targetSize') ?? [1, 1]),
    ),
  NonMaximumSuppression: (node) =>
    suppressed(node.ranked(1, 3), node.scalar(node.has(4) ? 4 : 'maxBoxes')),
};

export const NETWORK: Dialect = {
  rows: rows.network,
  adapters: ADAPTERS,
  rules: RULES,
  controlRules: { branch, loop },
  formulas: { 'embedding embeddingND': noMacs, dot: (node) => node.count(0), custom: opaque },
  resultType: () => 'float32',
};

export const mappingOf = mappingsOf(NETWORK);
