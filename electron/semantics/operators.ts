// The shared operators, to which each format maps its own, and the roles of their arguments.
// Axes may count from the end. A setting that is left out has the value in its comment, if any.

export interface Signature {
  /** The tensors that it computes with, in their usual order. A role in the plural is a list. */
  readonly operands: readonly string[];
  /** The arguments that only configure it, be they attributes or inputs. */
  readonly settings: readonly string[];
  /** Its first two operands may change places. */
  readonly commutes?: boolean;
}

/**
 * The settings that any operator may have:
 * - `type`: its first result's element type, or a tensor of that type.
 * - `activation`: the name of an activation that is fused into it.
 * - `asSequence`: its results come as one sequence.
 * - `blockSize`: how many of a quantized operand's codes share a scale.
 */
export const COMMON_SETTINGS = ['type', 'activation', 'asSequence', 'blockSize'];

/**
 * A quantized operand has settings named after it, as in `weightScale`. `Axis` is the one that
 * several scales run along, and `Bits` the size of codes that are packed into bytes.
 */
export const QUANTIZATION_SUFFIXES = ['Scale', 'ZeroPoint', 'Axis', 'Bits'];

const words = (text: string): string[] => text.split(' ').filter(Boolean);

function takes(operands: string, settings = ''): Signature {
  return { operands: words(operands), settings: words(settings) };
}

/** One entry for each of several names. */
export function each<const Name extends string, Entry>(
  names: readonly Name[],
  entry: Entry,
): Record<Name, Entry> {
  return Object.fromEntries(names.map((name) => [name, entry])) as Record<Name, Entry>;
}

export const ACTIVATIONS = [
  ...['relu', 'relu6', 'leakyRelu', 'elu', 'selu', 'gelu', 'quickGelu', 'silu', 'mish'],
  ...['sigmoid', 'hardSigmoid', 'hardSwish', 'softplus', 'tanh'],
] as const;

/**
 * `layout` is `NCHW` or `NHWC`, for any number of spatial axes. With `...` for `N` there may be any
 * number of leading axes. The lists have one item for all spatial axes, for each, or for each of
 * all axes. `pads` may also have all starts and then all ends, and `padPairs` has start and end by
 * axis. Both count only if `padding` does not start with "same" or "valid".
 */
const WINDOW = 'layout kernel strides dilations padding pads padPairs';

/**
 * `weightLayout` has `O` and `I` for output and input channels, `M` for a depthwise multiplier and
 * `1` for an unused axis, around the kernel's. `filters` is the number of output channels.
 * With `isBlocked`, the weight has that shape, but its elements lie in blocks of a size that is not stored.
 * `isSeparable` marks a depthwise and a pointwise convolution in one, which has no single `weight`.
 */
const CONVOLUTION = `${WINDOW} weightLayout groups filters isBlocked isSeparable`;

const LAYERS = {
  /** The weight is `OIHW`. Without `groups`, there are as many as the weight implies. */
  conv: takes('x weight bias residual', CONVOLUTION),
  /** The weight is `IOHW`. */
  convTranspose: takes('x weight bias', `${CONVOLUTION} outputPadding outputShape`),
  /**
   * The weight is `OI` or, by `weightLayout`, `IO`. It meets the axes from `axis` (-1) on or, with
   * `asRows`, the input cut into rows of its size. A packed or missing weight needs its sizes.
   */
  linear: takes('x weight bias', 'weightLayout axis asRows inFeatures outFeatures'),
  /** As NumPy's. With `matrices`, both operands must have two axes. */
  matmul: takes('a b bias', 'transposeA transposeB matrices alpha'),
  einsum: takes('values', 'equation'),
  /**
   * The keys have their length on `keyAxis` (-2). With `broadcastsMask`, a mask must fit the scores.
   * With `headSize`, it projects its operands to heads of that size, and its result back, by itself.
   */
  attention: takes(
    'query key value weights',
    'mask broadcastsMask keyAxis heads keyValueHeads headSize',
  ),
  rotary: takes('x'),
  /** Each token passes through `k` (1) experts, whose weights are stacked on the first axis. */
  mixtureOfExperts: takes('x router weights biases', 'k'),
  /**
   * Every step meets each of `weights` once. `layout` (`TNC`) and each word of `results` spell axes:
   * T steps, N batch, C features, H `hidden`, D `directions` (1), W for D×H, S for `layers`×D, and 1.
   * The weights' last axes are `OI` or, by `weightLayout`, `IO`.
   */
  recurrent: takes(
    'x weights biases',
    'layout results hidden directions layers features weightLayout',
  ),
};

const POOLING = {
  /**
   * With `ceil`, a window that overhangs counts too. `lastWindow` says if it must start within the
   * input: "inside" (the usual), "insideIfPadded" or "anywhere". A second result has the indices.
   */
  ...each(['avgPool', 'maxPool', 'lpPool'], takes('x', `${WINDOW} ceil lastWindow`)),
  ...each(['globalAvgPool', 'globalMaxPool', 'globalLpPool'], takes('x', 'layout')),
  ...each(['adaptiveAvgPool', 'adaptiveMaxPool'], takes('x', 'layout sizes')),
};

const NORMALIZATION = {
  batchNorm: takes('x scale bias mean variance', 'layout epsilon'),
  instanceNorm: takes('x scale bias', 'layout epsilon'),
  groupNorm: takes('x scale bias', 'layout groups epsilon'),
  /** Over the axes from `axis` (-1) on. `residual` and `residualBias` are added first. */
  ...each(['layerNorm', 'rmsNorm'], takes('x scale bias residual residualBias', 'axis epsilon')),
  ...each(['softmax', 'logSoftmax'], takes('x', 'axis')),
};

const BINARY = takes('a b');
const COMMUTATIVE = { ...BINARY, commutes: true };

const ELEMENTWISE = {
  /** A fused `bias` is added first. */
  ...each(ACTIVATIONS, takes('x bias', 'alpha beta')),
  prelu: takes('x slope'),
  ...each(['abs', 'neg', 'not', 'sign', 'floor', 'ceil', 'round'], takes('x')),
  ...each(['sqrt', 'rsqrt', 'square', 'reciprocal', 'exp', 'log', 'erf', 'sin', 'cos'], takes('x')),
  ...each(['add', 'mul', 'min', 'max', 'squaredDifference'], COMMUTATIVE),
  ...each(['equal', 'notEqual', 'and', 'or', 'xor'], COMMUTATIVE),
  /** `div` rounds integers towards 0. `mod` has the sign of `b`, and `fmod` that of `a`. */
  ...each(['sub', 'div', 'floorDiv', 'mod', 'fmod', 'pow'], BINARY),
  ...each(['less', 'lessOrEqual', 'greater', 'greaterOrEqual'], BINARY),
  /** x times `factor` (1), plus `offset` (0). */
  affine: takes('x', 'factor offset'),
  clip: takes('x', 'min max'),
  where: takes('condition a b'),
  ...each(['identity', 'cast'], takes('x')),
  /** What a state holds. It waits, by a control edge, for the last operation that wrote to it. */
  readState: takes('x'),
  /** A fused `bias` is added first, and `residual` last. A second result is the mask. */
  dropout: takes('x bias residual'),
  ...each(['quantize', 'dequantize', 'fakeQuantize'], takes('x')),
  /** Any other operator whose result has the shape of `x`, and that takes no MACs. */
  sameShape: takes('x weights'),
  /** Any other that broadcasts its operands. */
  broadcasting: takes('values'),
};

export const REDUCTIONS = [
  ...['reduceMean', 'reduceSum', 'reduceProd', 'reduceMax', 'reduceMin'],
  ...['reduceL2', 'reduceLogSumExp', 'reduce'],
] as const;

const REDUCTION = {
  /** Without `axes` it reduces all, or with `emptyMeansNone` none. */
  ...each(REDUCTIONS, takes('x', 'axes keepDims emptyMeansNone')),
  /** Without `axis`, over all elements. */
  ...each(['argMax', 'argMin'], takes('x', 'axis keepDims')),
  ...each(['cumSum', 'cumProd'], takes('x', 'axis exclusive reverse')),
  /** Values and indices, along `axis` (-1). Without `k` it sorts. */
  topK: takes('x', 'k axis'),
};

/** They give their operand another shape, and keep the order of its elements. */
export const RESHAPES = ['reshape', 'flatten', 'toMatrix', 'squeeze', 'unsqueeze'] as const;

const LAYOUT = {
  /** One size may be -1. With `zeroCopies`, 0 stands for the input's size on that axis. */
  reshape: takes('x', 'shape zeroCopies'),
  /** Joins the axes from `start` (0) to `end` (-1), both included. */
  flatten: takes('x', 'start end'),
  /** Joins the axes before `axis` (1), and those from it on. */
  toMatrix: takes('x', 'axis'),
  /** Without `axes`, all of size 1. With `lenient`, an axis of another size stays. */
  squeeze: takes('x', 'axes lenient'),
  unsqueeze: takes('x', 'axes'),
  /** By `perm`, or it exchanges the two axes of `swap`. With neither it reverses all. */
  transpose: takes('x', 'perm swap'),
  /** Broadcasts to a shape, in which -1 keeps a size. */
  expand: takes('x', 'shape'),
  /** With `padsRank`, the shorter of shape and `repeats` is led by ones. */
  tile: takes('x', 'repeats padsRank'),
  ...each(['concat', 'stack'], takes('values', 'axis')),
  /**
   * Along `axis` (0): into `sizes`, of which one may be -1; at `points`; into parts of size `chunk`;
   * or into `count` equal parts, where with `roundsUp` the last takes what is left.
   */
  split: takes('x', 'axis sizes points chunk count roundsUp'),
  unstack: takes('x', 'axis'),
  /** From `starts` to `ends`, or by `sizes`, in which -1 is the rest. `dropsAxes` go afterwards. */
  slice: takes('x', 'starts ends sizes axes steps dropsAxes'),
  /** NumPy's indexing. A mask is a number's bits, or a list of flags. */
  stridedSlice: takes(
    'x',
    'starts ends steps startMask endMask shrinkMask newAxisMask ellipsisMask',
  ),
  /** `pads` and `padPairs` are for `axes`, for all axes or, with `lastAxes`, for the last ones. */
  pad: takes('x', 'pads padPairs axes lastAxes mode value'),
};

const IMAGES = {
  /** `sizes` or `scales` are for `axes`, for the spatial axes of a `layout`, or for all. */
  resize: takes('x', 'sizes scales axes layout'),
  ...each(['depthToSpace', 'spaceToDepth'], takes('x', 'layout block')),
  /** The block's axes follow the batch. */
  ...each(['spaceToBatch', 'batchToSpace'], takes('x', 'block padPairs')),
  gridSample: takes('x grid'),
  /** One image of `sizes` for each box. */
  roiPool: takes('x boxes', 'layout sizes'),
};

const INDEXING = {
  /** Along `axis` (0). An embedding is a gather from its table. */
  gather: takes('x indices', 'axis batchDims'),
  gatherElements: takes('x indices', 'axis'),
  gatherNd: takes('x indices', 'batchDims'),
  scatter: takes('x indices updates', 'reduction'),
  /** The indices are rank × count or, with `byRow`, count × rank. */
  nonZero: takes('x', 'byRow'),
  oneHot: takes('indices', 'depth axis'),
};

const GENERATORS = {
  constant: takes('', 'value'),
  /** Without `value`, the elements are not known. */
  fill: takes('', 'shape value'),
  range: takes('', 'start limit delta'),
  /** The sizes from axis `start` (0) to before `end`. */
  shape: takes('x', 'start end'),
  ...each(['size', 'rank'], takes('x')),
};

const SEQUENCES = {
  makeSequence: takes('values'),
  /** A position is the last, if it is left out. */
  ...each(['sequenceAt', 'sequenceErase'], takes('sequence', 'position')),
  sequenceInsert: takes('sequence x', 'position'),
  sequenceLength: takes('sequence'),
  /** One result for each item. */
  unpackSequence: takes('sequence'),
  /** Into `sizes`, which may be one size for all parts, or into single slices. */
  splitToSequence: takes('x', 'axis sizes keepDims'),
  concatSequence: takes('sequence', 'axis newAxis'),
};

/** Control flow that is written among a graph's operations. A loop is a cycle through a `merge`. */
const ROUTING = {
  /** Gives `x` as its second result if the condition holds, and else as its first. */
  switch: takes('x condition'),
  /** Gives the value that arrives, and its position. */
  merge: takes('values'),
  /** Stands for its callee. The operation that reads its result runs that like a subgraph. */
  function: takes(''),
};

/**
 * They run graphs. `values` are what they pass to a graph's inputs, or to a function's. The
 * settings name subgraphs; where they are left out, the subgraphs go by their order.
 */
export const CONTROL = {
  call: takes('values'),
  if: takes('condition values', 'then else'),
  /** An index that is out of range takes the last branch. */
  case: takes('index values', 'branches'),
  /** The values pass through `body` as long as `test` holds for them. */
  while: takes('values', 'test body'),
  /** The body takes the step's number and the condition first, and may give results for each step. */
  loop: takes('limit condition values', 'body'),
  /** The last `scanned` values are taken apart along `axes`. With `isBatched`, all lead with a batch. */
  scan: takes('values', 'body scanned axes resultAxes isBatched'),
  sequenceMap: takes('values', 'body'),
};

export const SHARED_OPERATORS = {
  ...LAYERS,
  ...POOLING,
  ...NORMALIZATION,
  ...ELEMENTWISE,
  ...REDUCTION,
  ...LAYOUT,
  ...IMAGES,
  ...INDEXING,
  ...GENERATORS,
  ...SEQUENCES,
  ...ROUTING,
  ...CONTROL,
} satisfies Record<string, Signature>;

export type SharedOperator = keyof typeof SHARED_OPERATORS;
