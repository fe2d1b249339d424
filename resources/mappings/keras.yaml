# What Keras's layers and operations mean. docs/operators.md explains the rows.
# Where a source has alternatives, the later ones are the names in older versions or in TensorFlow.

layers:
  # Layers with weights
  Dense:
    is: linear
    x: $0
    weight: $kernel
    bias: biases()
    named: activation
    weightLayout: IO
    outFeatures: $units | $output_dim
  EinsumDense: { is: einsum, values: [$0, $kernel], named: equation activation }
  Conv1D Conv2D Conv3D: &conv
    <<: &weightless
      is: conv
      x: $0
      bias: biases()
      named: activation filters strides padding groups
      layout: layout()
      kernel: $kernel_size
      dilations: $dilation_rate
      padPairs: causalPads()
    weight: $kernel
    weightLayout: HWIO
  DepthwiseConv1D DepthwiseConv2D:
    <<: *conv
    bias: biases()
    named: activation strides padding
    weightLayout: HWIM
    groups: channels()
    filters: depthwiseFilters()
  SeparableConv1D SeparableConv2D: { <<: *weightless, isSeparable: 1 }
  Conv1DTranspose Conv2DTranspose Conv3DTranspose:
    { <<: *conv, is: convTranspose, weightLayout: HWOI }
  # The order of a kernel's axes in Keras 1 depends on the backend.
  Convolution1D Convolution2D:
    is: conv
    x: $0
    bias: biases()
    named: activation
    layout: layout()
    kernel: [$filter_length, $nb_row, $nb_col]
    filters: $nb_filter
    strides: $subsample | $subsample_length
    padding: $border_mode
  Embedding: { is: gather, x: $embeddings, indices: $0 }

  # Recurrence and attention
  LSTM GRU SimpleRNN CuDNNLSTM CuDNNGRU: &recurrent
    is: recurrent
    x: $0
    weights: kernels()
    biases: biases()
    weightLayout: IO
    layout: recurrentLayout()
    hidden: units()
    results: recurrentResults()
  RNN: { switch: $cell, cases: { LSTMCell GRUCell SimpleRNNCell StackedRNNCells: *recurrent } }
  Bidirectional:
    switch: $layer
    cases:
      LSTM GRU SimpleRNN CuDNNLSTM CuDNNGRU: { <<: *recurrent, directions: 2 }
  MultiHeadAttention: &attention
    is: attention
    named: query value
    key: $key | $value
    weights: kernels()
    mask: $attention_mask
    heads: $num_heads
    headSize: $key_dim
  GroupQueryAttention GroupedQueryAttention:
    <<: *attention
    heads: $num_query_heads
    keyValueHeads: $num_key_value_heads
    headSize: $head_dim
  Attention AdditiveAttention: { is: attention, query: $0, value: $1, key: keys() }

  # Pooling
  MaxPooling1D MaxPooling2D MaxPooling3D: &pool
    is: maxPool
    x: $0
    layout: layout()
    kernel: $pool_size | $pool_length
    strides: $strides | $stride | $pool_size | $pool_length
    padding: $padding | $border_mode
  AveragePooling1D AveragePooling2D AveragePooling3D: { <<: *pool, is: avgPool }
  GlobalMaxPooling1D GlobalMaxPooling2D GlobalMaxPooling3D: { is: globalMaxPool, layout: layout() }
  GlobalAveragePooling1D GlobalAveragePooling2D GlobalAveragePooling3D:
    { is: globalAvgPool, layout: layout() }
  AdaptiveMaxPooling1D AdaptiveMaxPooling2D AdaptiveMaxPooling3D:
    { is: adaptiveMaxPool, layout: layout(), sizes: $output_size }
  AdaptiveAveragePooling1D AdaptiveAveragePooling2D AdaptiveAveragePooling3D:
    { is: adaptiveAvgPool, layout: layout(), sizes: $output_size }

  # Normalization
  BatchNormalization:
    <<: &norm { x: $0, scale: $gamma, bias: $beta, named: epsilon }
    is: batchNorm
    mean: $moving_mean
    variance: $moving_variance
    layout: normalizedLayout()
  LayerNormalization:
    <<: *norm
    is: layerNorm
    axis: firstAxis()
    switch: $rms_scaling
    cases: { 1: rmsNorm }
  RMSNormalization: { is: rmsNorm, axis: firstAxis(), named: epsilon }
  GroupNormalization: { <<: *norm, is: groupNorm, groups: $groups, layout: normalizedLayout() }
  Rescaling: { is: affine, factor: $scale, named: offset }
  Normalization UnitNormalization: { is: sameShape, x: $0 }

  # Activations
  Activation:
    x: $0
    switch: $activation
    cases:
      linear: identity
      relu: relu
      relu6: relu6
      leaky_relu: { is: leakyRelu, alpha: 0.2 }
      elu: elu
      selu: selu
      gelu: gelu
      silu swish: silu
      mish: mish
      sigmoid: sigmoid
      hard_sigmoid: hardSigmoid
      hard_silu hard_swish: hardSwish
      softplus: softplus
      tanh: tanh
      exponential: exp
      softmax: { is: softmax, axis: -1 }
      log_softmax: { is: logSoftmax, axis: -1 }
      softsign celu hard_tanh log_sigmoid squareplus sparse_plus sparsemax: sameShape
      hard_shrink soft_shrink tanh_shrink sparse_sigmoid: sameShape
  ReLU:
    x: $0
    switch: reluKind()
    cases:
      plain: relu
      six: relu6
      leaky: { is: leakyRelu, alpha: $negative_slope }
      clipped: { is: clip, min: 0, max: $max_value }
      other: sameShape
  LeakyReLU: { is: leakyRelu, x: $0, alpha: $negative_slope | $alpha }
  ELU: { is: elu, x: $0, named: alpha }
  PReLU: { is: prelu, x: $0, slope: $alpha }
  Softmax: { is: softmax, axis: firstAxis() }

  # Merging
  Add: &merge { is: add, a: $0, b: laterInputs() }
  Subtract: { <<: *merge, is: sub }
  Multiply: { <<: *merge, is: mul }
  Maximum: { <<: *merge, is: max }
  Minimum: { <<: *merge, is: min }
  Average: { is: broadcasting, values: $inputs }
  Concatenate: { is: concat, values: $inputs, named: axis }

  # Layout
  Flatten: { is: flatten, start: 1 }
  Reshape: { is: reshape, shape: [0, $target_shape], zeroCopies: true }
  Permute: { is: transpose, perm: [0, $dims] }
  ZeroPadding1D ZeroPadding2D ZeroPadding3D: { is: pad, axes: spatialAxes(), padPairs: padSides() }
  Cropping1D Cropping2D Cropping3D:
    { is: slice, axes: spatialAxes(), starts: cropStarts(), ends: cropEnds() }
  UpSampling1D UpSampling2D UpSampling3D: { is: resize, layout: layout(), scales: $size | $length }
  Resizing: { is: resize, layout: layout(), sizes: [$height, $width] }

  # Those that pass their input on, at least outside training
  Dropout SpatialDropout1D SpatialDropout2D SpatialDropout3D AlphaDropout GaussianDropout:
    { is: dropout, x: $0 }
  Identity ActivityRegularization: identity
  Masking GaussianNoise ThresholdedReLU: &same { is: sameShape, x: $0 }
  RandomFlip RandomRotation RandomZoom RandomTranslation RandomShear RandomPerspective: *same
  RandomContrast RandomBrightness RandomHue RandomSaturation RandomSharpness RandomInvert: *same

operations:
  # Arithmetic
  Add: &binary { is: add, a: $x1, b: $x2 | $y }
  Subtract: { <<: *binary, is: sub }
  Multiply: { <<: *binary, is: mul }
  Divide TrueDivide: { <<: *binary, is: div }
  FloorDivide: { <<: *binary, is: floorDiv }
  Mod: { <<: *binary, is: mod }
  Power: { <<: *binary, is: pow }
  Maximum: { <<: *binary, is: max }
  Minimum: { <<: *binary, is: min }
  Equal: { <<: *binary, is: equal }
  NotEqual: { <<: *binary, is: notEqual }
  Less: { <<: *binary, is: less }
  LessEqual: { <<: *binary, is: lessOrEqual }
  Greater: { <<: *binary, is: greater }
  GreaterEqual: { <<: *binary, is: greaterOrEqual }
  LogicalAnd: { <<: *binary, is: and }
  LogicalOr: { <<: *binary, is: or }
  LogicalXor: { <<: *binary, is: xor }
  LogicalNot: not
  Absolute: abs
  Negative: neg
  Sign: sign
  Floor: floor
  Ceil: ceil
  Round: round
  Sqrt: sqrt
  Rsqrt: rsqrt
  Square: square
  Reciprocal: reciprocal
  Exp: exp
  Log: log
  Erf: erf
  Sin: sin
  Cos: cos
  Clip: { is: clip, min: $x_min | $clip_value_min, max: $x_max | $clip_value_max }
  Where: { is: where, named: condition, a: $x1 | $x, b: $x2 | $y }
  Log1p Log2 Log10 Expm1 Tan Sinh Cosh Arctan Softsign Normalize Roll Flip Tril Triu: *same
  ZerosLike OnesLike: { <<: *same, type: $dtype }
  Cast: { is: cast, type: $dtype }
  StopGradient Copy: identity
  Matmul: { is: matmul, a: $x1, b: $x2 | $b, transposeA: $transpose_a, transposeB: $transpose_b }
  Einsum: { is: einsum, equation: $subscripts }
  DotProductAttention: { is: attention, named: query key value mask, keyAxis: 1 }

  # Activations
  Relu: relu
  Relu6: relu6
  LeakyRelu: { is: leakyRelu, x: $0, alpha: $negative_slope | $alpha | 0.2 }
  Elu: { is: elu, x: $0, named: alpha }
  Selu: selu
  Gelu: gelu
  Silu: silu
  Sigmoid: sigmoid
  HardSigmoid: hardSigmoid
  HardSilu: hardSwish
  Softplus: softplus
  Tanh: tanh
  Softmax: { is: softmax, axis: $axis | -1 }
  LogSoftmax: { is: logSoftmax, axis: $axis | -1 }

  # Reductions
  Mean: &reduce { is: reduceMean, axes: $axis, keepDims: $keepdims | false }
  Sum: { <<: *reduce, is: reduceSum }
  Prod: { <<: *reduce, is: reduceProd }
  Max Amax: { <<: *reduce, is: reduceMax }
  Min Amin: { <<: *reduce, is: reduceMin }
  Logsumexp: { <<: *reduce, is: reduceLogSumExp }
  Std Var Norm: { <<: *reduce, is: reduce }
  All Any: { <<: *reduce, is: reduce, type: bool }
  Argmax: &arg { is: argMax, named: axis, keepDims: $keepdims | false, type: int32 }
  Argmin: { <<: *arg, is: argMin }
  Cumsum: { is: cumSum, named: axis }
  MaxPool: *pool
  AveragePool: { <<: *pool, is: avgPool }

  # Layout
  Reshape: { is: reshape, shape: $newshape | $shape }
  Transpose: { is: transpose, perm: $axes | $perm }
  Swapaxes: { is: transpose, swap: [$axis1, $axis2] }
  Moveaxis: { is: transpose, perm: movedAxes() }
  ExpandDims: { is: unsqueeze, axes: $axis }
  Squeeze: { is: squeeze, axes: $axis }
  BroadcastTo: { is: expand, named: shape }
  Tile: { is: tile, repeats: $repeats | $multiples, padsRank: true }
  Concatenate: { is: concat, values: $xs, axis: $axis }
  Stack: { is: stack, values: $xs, named: axis }
  Split: { is: split, named: axis }
  Unstack: { is: unstack, named: axis }
  Pad: { is: pad, padPairs: $pad_width | $paddings, named: mode }
  Resize: { is: resize, layout: layout(), sizes: $size }
  Shape: { is: shape, type: $out_type | int32 }
  OneHot: { is: oneHot, depth: $num_classes | $depth, axis: $axis | -1, type: $dtype | float32 }
  Take: { switch: hasAxis(), cases: { 1: { is: gather, named: x indices axis } } }
  GetItem:
    is: stridedSlice
    starts: indexStarts()
    ends: indexEnds()
    steps: indexSteps()
    startMask: isFromStart()
    endMask: isToEnd()
    shrinkMask: isSingle()
    newAxisMask: isNewAxis()
    ellipsisMask: isEllipsis()

# The operation that each function in a TFOpLambda stands for.
tensorflow:
  add: Add
  subtract: Subtract
  multiply: Multiply
  divide: Divide
  truediv: TrueDivide
  floordiv: FloorDivide
  pow: Power
  maximum: Maximum
  minimum: Minimum
  equal: Equal
  eq: Equal
  not_equal: NotEqual
  ne: NotEqual
  less: Less
  less_equal: LessEqual
  greater: Greater
  greater_equal: GreaterEqual
  logical_and: LogicalAnd
  logical_or: LogicalOr
  logical_not: LogicalNot
  abs: Absolute
  negative: Negative
  sign: Sign
  floor: Floor
  round: Round
  sqrt: Sqrt
  rsqrt: Rsqrt
  square: Square
  exp: Exp
  log: Log
  erf: Erf
  sin: Sin
  cos: Cos
  clip_by_value: Clip
  where: Where
  l2_normalize: Normalize
  zeros_like: ZerosLike
  ones_like: OnesLike
  cast: Cast
  stop_gradient: StopGradient
  identity: Copy
  matmul: Matmul
  relu: Relu
  relu6: Relu6
  leaky_relu: LeakyRelu
  elu: Elu
  selu: Selu
  gelu: Gelu
  silu: Silu
  sigmoid: Sigmoid
  softplus: Softplus
  tanh: Tanh
  softmax: Softmax
  log_softmax: LogSoftmax
  reduce_mean: Mean
  reduce_sum: Sum
  reduce_prod: Prod
  reduce_max: Max
  reduce_min: Min
  reduce_std: Std
  reduce_variance: Var
  reshape: Reshape
  transpose: Transpose
  expand_dims: ExpandDims
  squeeze: Squeeze
  broadcast_to: BroadcastTo
  tile: Tile
  repeat: Repeat
  concat: Concatenate
  stack: Stack
  split: Split
  unstack: Unstack
  pad: Pad
  image.resize: Resize
  shape: Shape
  one_hot: OneHot
  getitem: GetItem
