import rows from '#generated/mappings/caffe.json';
import { memoized } from '../../model/memoize';
import type { Model } from '../../model/model';
import { multiply } from '../../model/sizes/arithmetic';
import { ShapeError, known, showShape } from '../../semantics/errors';
import { joinFacts, tensor, type Fact, type Shape, type TensorFact } from '../../semantics/facts';
import { noMacs, resultCount } from '../../semantics/macs';
import { byOperator, mappingsOf, type Dialect, type Rules } from '../../semantics/mapping';
import { Node, type Formula } from '../../semantics/node';
import { sharedResults } from '../../semantics/shapes/apply';
import { agreed, likeInput, reshaping } from '../../semantics/shapes/axes';
import { productsPerInput, productsPerResult } from '../../semantics/shapes/rules/convolution';
import { ADAPTERS, ownAxis } from './adapters';
import { SOURCES } from './sources';

const ROUND_MODES = ['CEIL', 'FLOOR'];

/** The position of a recurrent layer's static input, which lies between `cont` and any states. */
const STATIC_INPUT = 2;

/** A layer with several tops gives them one shape. */
function forEachTop(node: Node): Fact[] {
  const [first] = sharedResults(node);
  return node.operation.outputs.map(() => first);
}

/** Where a binary file's rounding may be a fork's opposite, only what both give is known. */
function pooling(node: Node): Fact[] {
  const { site } = node;
  const stated = node.text('round_mode', 'CEIL');
  const results = (ROUND_MODES.includes(stated) ? [stated] : ROUND_MODES).map((value) => {
    const attributes = [{ name: 'round_mode', value }, ...site.attributes];
    return sharedResults(new Node({ ...site, attributes }))[0];
  });
  const result = results.reduce(joinFacts);
  if (result?.kind === 'tensor' && result.shape?.slice(2).includes(0)) {
    throw new ShapeError(`${showShape(node.shape(0))} is too small for its window`);
  }
  return [result, result];
}

/** Nothing is broadcast. */
function eltwise(node: Node): TensorFact {
  const shapes = node.tensors('inputs').flatMap(({ shape }) => (shape ? [shape] : []));
  const common = shapes.reduce(
    (a, b) => {
      const subject = (): string =>
        `its inputs of ${showShape(a)} and ${showShape(b)} do not match`;
      if (a.length !== b.length) throw new ShapeError(subject());
      return a.map((size, axis) => agreed(size, b[axis], subject));
    },
    known(shapes.at(0)),
  );
  return tensor(undefined, common);
}

/** A net is inferred for testing, where the phases differ. */
function phase(node: Node): Fact {
  const position = node.operation.inputNames?.findLastIndex((name) => !name.startsWith('TRAIN'));
  return node.factAt(position === undefined || position < 0 ? node.inputCount - 1 : position);
}

/** Each level of the pyramid has four times the bins of the one above. */
function pyramid([batch, channels]: Shape, node: Node): Shape {
  const levels = node.positive('pyramid_height');
  return levels === 1
    ? [batch, channels, 1, 1]
    : [batch, multiply(channels, (4 ** levels - 1) / 3)];
}

const RULES: Rules = {
  ...SOURCES,
  'Convolution DepthwiseConvolution ConvolutionDepthwise Deconvolution Split': forEachTop,
  // The second operand is broadcast from `axis` on, and not from the end.
  'Scale Bias': likeInput,
  Pooling: pooling,
  Eltwise: eltwise,
  Phase: phase,
  SPP: reshaping(pyramid),
  Embed: reshaping((shape, node) => [...shape, node.positive('num_output')]),
  ArgMax: reshaping((shape, node) =>
    node.has('axis') ? shape.with(ownAxis(node, 0), node.int('top_k', 1)) : undefined,
  ),
  Crop: reshaping((shape, node) => {
    const [start, reference] = [ownAxis(node, 2), node.ranked(1, shape.length)];
    return [...shape.slice(0, start), ...reference.slice(start)];
  }),
  'Accuracy SoftmaxWithLoss SigmoidCrossEntropyLoss EuclideanLoss HingeLoss': () =>
    tensor(undefined, []),
  'MultinomialLogisticLoss InfogainLoss ContrastiveLoss': () => tensor(undefined, []),
};

/** The shape of a recurrent layer's static input, if it has one. */
export function staticInput(node: Node, states: number): Shape | undefined {
  const hasOne =
    node.find('input').length > STATIC_INPUT + (node.flag('expose_hidden') ? states : 0);
  return hasOne ? known(node.shape(STATIC_INPUT)) : undefined;
}

/**
 * The numbers of matrices that meet the input, and that meet the state, in each step. A static
 * input meets its own just once. A text has no weights, so this goes by the settings.
 */
function recurrence(onInput: number, onState: number, states: number): Formula {
  return (node) => {
    const read = node.count(0) + (staticInput(node, states) ? node.count(STATIC_INPUT) : 0);
    return node.positive('num_output') * (onInput * read + onState * resultCount(node));
  };
}

/** All blobs of a net have one element type. */
const blobsOf = memoized(({ values }: Model) =>
  tensor(values.some(({ layout }) => layout?.elementType === 'float64') ? 'float64' : 'float32'),
);

export const LAYERS: Dialect = {
  rows: { ...rows.shapeKeeping, ...rows.others },
  adapters: ADAPTERS,
  rules: RULES,
  formulas: {
    // A convolution applies to each of its inputs.
    'Convolution DepthwiseConvolution ConvolutionDepthwise': (node) =>
      multiply(resultCount(node) * node.outputCount, productsPerResult(known(node.shared))),
    Deconvolution: (node) =>
      multiply(node.count(0) * node.outputCount, productsPerInput(known(node.shared))),
    LSTM: recurrence(4, 4, 2),
    RNN: recurrence(1, 2, 1),
    Embed: noMacs,
  },
  resultType: (model) => known(blobsOf(model).elementType),
};

export const mappingOf = mappingsOf(LAYERS);

const SHAPE_KEEPING = byOperator<unknown>(rows.shapeKeeping);

/** The settings of forks that the rows take into account. */
const UNDERSTOOD = ['ceil_mode', 'order', 'engine', 'pooled_h', 'pooled_w', 'spatial_scale'];

/** Whether a fork's settings may change the shapes of a layer's results. */
export function altersShapes(type: string, forkSettings: readonly string[]): boolean {
  return !SHAPE_KEEPING.has(type) && forkSettings.some((name) => !UNDERSTOOD.includes(name));
}
