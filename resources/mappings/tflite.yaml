# What TFLite's operators mean. docs/operators.md explains the rows.
# A quantized tensor has its own scales, so no row names any.

# Layers
CONV_2D: &conv
  is: conv
  inputs: x weight bias
  weightLayout: OHWI
  dilations: [$dilation_h_factor, $dilation_w_factor]
  <<: &window
    layout: NHWC
    strides: [$stride_h, $stride_w]
    padding: $padding
    activation: activation()
DEPTHWISE_CONV_2D: { <<: *conv, weightLayout: 1HWO, groups: '$0.shape[3]' }
CONV_3D: &conv3d
  <<: *conv
  layout: NDHWC
  weightLayout: DHWIO
  strides: [$stride_d, $stride_h, $stride_w]
  dilations: [$dilation_d_factor, $dilation_h_factor, $dilation_w_factor]
TRANSPOSE_CONV:
  { is: convTranspose, inputs: outputShape weight x bias, weightLayout: OHWI, <<: *window }
CONV_3D_TRANSPOSE:
  { <<: *conv3d, is: convTranspose, inputs: outputShape weight x bias, weightLayout: DHWOI }
FULLY_CONNECTED:
  {
    is: linear,
    activation: activation(),
    asRows: true,
    switch: $keep_num_dims,
    cases: { 1: { asRows: false } },
  }
BATCH_MATMUL: { is: matmul, inputs: a b, transposeA: $adj_x, transposeB: $adj_y }
EMBEDDING_LOOKUP: { is: gather, inputs: indices x }

# Recurrent layers. Peepholes and normalization are only vectors, and so are listed with the biases.
LSTM:
  <<: &lstm
    is: recurrent
    x: $0
    weights: [$1, $2, $3, $4, $5, $6, $7, $8, $16]
    biases: [$9, $10, $11, $12, $13, $14, $15, $17, $20, $21, $22, $23]
    hidden: $8.shape[-1]
  layout: NC
  results: NH
  switch: $kernel_type
  cases: { BASIC: { weights: $2, biases: $3, hidden: '$1.shape[-1]', results: NH NH } }
UNIDIRECTIONAL_SEQUENCE_LSTM: { <<: *lstm, layout: sequenceLayout(), results: sequenceResults() }
BIDIRECTIONAL_SEQUENCE_LSTM:
  <<:
    [&bidirectional { layout: sequenceLayout(), results: sequenceResults(), directions: 2 }, *lstm]
  weights:
    - [$1, $2, $3, $4, $5, $6, $7, $8, $16]
    - [$18, $19, $20, $21, $22, $23, $24, $25, $33]
    - $40...
  biases:
    - [$9, $10, $11, $12, $13, $14, $15, $17]
    - [$26, $27, $28, $29, $30, $31, $32, $34]
  hidden: lstmHidden()
RNN:
  &rnn {
    is: recurrent,
    x: $0,
    weights: [$1, $2],
    biases: $3,
    hidden: '$1.shape[0]',
    layout: NC,
    results: NH,
  }
UNIDIRECTIONAL_SEQUENCE_RNN: { <<: *rnn, layout: sequenceLayout(), results: sequenceResults() }
BIDIRECTIONAL_SEQUENCE_RNN:
  <<: [*bidirectional, *rnn]
  weights: [$1, $2, $5, $6, $10, $11]
  biases: [$3, $7]
  hidden: rnnHidden()
SVDF: { <<: *rnn, hidden: svdfUnits() }

# Pooling
AVERAGE_POOL_2D: &pool { is: avgPool, kernel: [$filter_height, $filter_width], <<: *window }
MAX_POOL_2D: { <<: *pool, is: maxPool }
L2_POOL_2D: { <<: *pool, is: lpPool }

# Activations
RELU: relu
RELU6: relu6
RELU_N1_TO_1: { is: clip, min: -1, max: 1 }
RELU_0_TO_1: { is: clip, min: 0, max: 1 }
STABLEHLO_CLAMP: { is: clip, inputs: min x max }
LOGISTIC STABLEHLO_LOGISTIC: sigmoid
TANH STABLEHLO_TANH: tanh
ELU: elu
GELU: gelu
HARD_SWISH: hardSwish
LEAKY_RELU: { is: leakyRelu, named: alpha }
PRELU: prelu
SOFTMAX: { is: softmax, axis: -1 }
LOG_SOFTMAX: { is: logSoftmax, axis: -1 }

# Arithmetic
ADD STABLEHLO_ADD: { is: add, activation: activation() }
ADD_N: { is: add, a: $0, b: $1... }
SUB STABLEHLO_SUBTRACT: { is: sub, activation: activation() }
MUL STABLEHLO_MULTIPLY: { is: mul, activation: activation() }
DIV STABLEHLO_DIVIDE: { is: div, activation: activation() }
FLOOR_DIV: floorDiv
FLOOR_MOD: mod
STABLEHLO_REMAINDER: fmod
POW STABLEHLO_POWER: pow
MAXIMUM STABLEHLO_MAXIMUM: max
MINIMUM STABLEHLO_MINIMUM: min
SQUARED_DIFFERENCE: squaredDifference
EQUAL: equal
NOT_EQUAL: notEqual
LESS: less
LESS_EQUAL: lessOrEqual
GREATER: greater
GREATER_EQUAL: greaterOrEqual
STABLEHLO_COMPARE:
  switch: $comparison_direction
  cases:
    STABLEHLO_COMPARISON_DIRECTION_EQ: equal
    STABLEHLO_COMPARISON_DIRECTION_NE: notEqual
    STABLEHLO_COMPARISON_DIRECTION_GE: greaterOrEqual
    STABLEHLO_COMPARISON_DIRECTION_GT: greater
    STABLEHLO_COMPARISON_DIRECTION_LE: lessOrEqual
    STABLEHLO_COMPARISON_DIRECTION_LT: less
LOGICAL_AND: and
LOGICAL_OR: or
LOGICAL_NOT: not
ATAN2 BITWISE_XOR RIGHT_SHIFT STABLEHLO_AND STABLEHLO_OR STABLEHLO_SHIFT_LEFT: broadcasting
SELECT: { is: where, condition: alignedCondition(), a: $1, b: $2 }
SELECT_V2 STABLEHLO_SELECT: where
ABS STABLEHLO_ABS: abs
NEG STABLEHLO_NEGATE: neg
SIGN: sign
EXP STABLEHLO_EXPONENTIAL: exp
LOG STABLEHLO_LOG: log
SQRT: sqrt
RSQRT STABLEHLO_RSQRT: rsqrt
SQUARE: square
SIN: sin
COS STABLEHLO_COSINE: cos
FLOOR STABLEHLO_FLOOR: floor
CEIL: ceil
ROUND: round
L2_NORMALIZATION LOCAL_RESPONSE_NORMALIZATION BUCKETIZE COMPLEX_ABS REAL IMAG STABLEHLO_CBRT:
  sameShape
MATRIX_SET_DIAG: sameShape
REVERSE_V2 REVERSE_SEQUENCE: { is: sameShape, inputs: x }
DYNAMIC_UPDATE_SLICE STABLEHLO_DYNAMIC_UPDATE_SLICE: { is: sameShape, x: $0, weights: $1 }

# Types
DENSIFY: identity
CAST STABLEHLO_CONVERT: cast
QUANTIZE: quantize
DEQUANTIZE: dequantize
FAKE_QUANT: fakeQuantize

# Reduction
MEAN: &reduce { is: reduceMean, inputs: x axes, keepDims: $keep_dims, emptyMeansNone: true }
SUM: { <<: *reduce, is: reduceSum }
REDUCE_PROD: { <<: *reduce, is: reduceProd }
REDUCE_MAX REDUCE_ANY: { <<: *reduce, is: reduceMax }
REDUCE_MIN REDUCE_ALL: { <<: *reduce, is: reduceMin }
STABLEHLO_REDUCE: { is: reduce, axes: $dimensions, emptyMeansNone: true }
ARG_MAX: { is: argMax, inputs: x axis }
ARG_MIN: { is: argMin, inputs: x axis }
CUMSUM: { is: cumSum, inputs: x axis, named: exclusive reverse }
TOPK_V2: { is: topK, inputs: x k }

# Layout
RESHAPE: { is: reshape, shape: newShape() }
STABLEHLO_RESHAPE: { is: reshape, shape: resultSizes() }
SQUEEZE: { is: squeeze, axes: $squeeze_dims }
EXPAND_DIMS: { is: unsqueeze, inputs: x axes }
TRANSPOSE: { is: transpose, inputs: x perm }
STABLEHLO_TRANSPOSE: { is: transpose, perm: $permutation }
BROADCAST_TO: { is: expand, inputs: x shape }
TILE: { is: tile, inputs: x repeats }
CONCATENATION: { is: concat, axis: $axis | 0, activation: activation() }
STABLEHLO_CONCATENATE: { is: concat, axis: $dimension }
PACK: { is: stack, named: axis }
UNPACK: { is: unstack, named: axis }
SPLIT: { is: split, inputs: axis x }
SPLIT_V: { is: split, inputs: x sizes axis }
SLICE: { is: slice, inputs: x starts sizes }
STABLEHLO_SLICE: { is: slice, starts: $start_indices, ends: $limit_indices, steps: $strides }
STRIDED_SLICE:
  is: stridedSlice
  inputs: x starts _ steps
  ends: sliceEnds()
  startMask: $begin_mask
  endMask: $end_mask
  shrinkMask: $shrink_axis_mask
  newAxisMask: $new_axis_mask
  ellipsisMask: $ellipsis_mask
PAD PADV2 MIRROR_PAD: { is: pad, inputs: x padPairs value, named: mode }

# Images
RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR: { is: resize, x: images(), sizes: $1, layout: NHWC }
DEPTH_TO_SPACE: { is: depthToSpace, layout: NHWC, block: $block_size }
SPACE_TO_DEPTH: { is: spaceToDepth, layout: NHWC, block: $block_size }
SPACE_TO_BATCH_ND: { is: spaceToBatch, inputs: x block padPairs }
BATCH_TO_SPACE_ND: { is: batchToSpace, inputs: x block padPairs }

# Indexing
GATHER: { is: gather, named: axis, batchDims: $batch_dims }
GATHER_ND: gatherNd
WHERE: { is: nonZero, byRow: true }
ONE_HOT: { is: oneHot, inputs: indices depth, named: axis }

# Generators
FILL: { is: fill, inputs: shape value }
ZEROS_LIKE: { is: fill, shape: $0.shape, value: 0 }
RANDOM_UNIFORM RANDOM_STANDARD_NORMAL: { is: fill, inputs: shape }
RANGE: { is: range, inputs: start limit delta }
SHAPE: shape
RANK: rank

# Control flow
IF: { is: if, then: then, else: else }
WHILE STABLEHLO_WHILE: { is: while, test: cond, body: body }
STABLEHLO_CASE: case
CALL CALL_ONCE STABLEHLO_COMPOSITE call: call

STABLEHLO_DOT_GENERAL: { is: einsum, equation: dotEquation() }

# MediaPipe's custom operators
Convolution2DTransposeBias:
  is: convTranspose
  weightLayout: OHWI
  <<: &packedWindow { layout: NHWC, strides: packedStrides(), padding: packedPadding() }
MaxPoolingWithArgmax2D: { is: maxPool, kernel: packedKernel(), <<: *packedWindow }
