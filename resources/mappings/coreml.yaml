# What Core ML's operators mean. docs/operators.md explains the rows.

# The operations of ML Programs, whose arguments go by name.
program:
  # Layers
  conv conv_quantized: &conv
    is: conv
    named: x weight bias dilations groups
    <<: &window { strides: $strides, padding: $pad_type | valid, padPairs: $pad | unknown() }
  conv_transpose: { <<: *conv, is: convTranspose, outputShape: $output_shape | sameSpread() }
  linear: { is: linear, named: x weight bias }
  matmul: { is: matmul, a: $x, b: $y, transposeA: $transpose_x, transposeB: $transpose_y }
  einsum: { is: einsum, named: values equation }
  scaled_dot_product_attention:
    { is: attention, named: query key value, mask: $attn_mask, broadcastsMask: true }
  rnn gru lstm:
    is: recurrent
    x: $x
    weights: [$weight_ih, $weight_hh, $weight_ih_back, $weight_hh_back]
    biases: [$bias, $input_bias, $bias_back, $peephole, $peephole_back]
    features: $weight_ih.shape[1]
    hidden: $weight_hh.shape[1]
    directions: directions()
    results: 1NW NW NW
    switch: $output_sequence
    cases: { 1: { results: TNW NW NW } }

  # Pooling
  avg_pool: &pool
    is: avgPool
    x: $x
    <<: *window
    kernel: $kernel_sizes
    ceil: $ceil_mode
    lastWindow: insideIfPadded
  max_pool: { <<: *pool, is: maxPool }
  l2_pool: { <<: *pool, is: lpPool }

  # Normalization
  batch_norm: { is: batchNorm, named: x mean variance epsilon, scale: $gamma, bias: $beta }
  instance_norm: { is: instanceNorm, named: x epsilon, scale: $gamma, bias: $beta }
  layer_norm:
    switch: normalizesLastAxes()
    cases:
      1:
        { is: layerNorm, named: x epsilon, scale: $gamma, bias: $beta, axis: firstNormalizedAxis() }
      0: { is: sameShape, x: $x, weights: [$gamma, $beta] }
  softmax: { is: softmax, x: $x, axis: $axis | -1 }
  l2_norm local_response_norm: &sameShape { is: sameShape, x: $x }

  # Activations
  relu: { is: relu, x: $x }
  relu6: { is: relu6, x: $x }
  leaky_relu: { is: leakyRelu, named: x alpha }
  prelu: { is: prelu, x: $x, slope: $alpha }
  elu: { is: elu, named: x alpha }
  gelu: { is: gelu, x: $x, switch: $mode, cases: { SIGMOID_APPROXIMATION: quickGelu } }
  silu: { is: silu, x: $x }
  sigmoid: { is: sigmoid, x: $x }
  sigmoid_hard: { is: hardSigmoid, named: x alpha beta }
  softplus: { is: softplus, x: $x }
  tanh: { is: tanh, x: $x }
  clip: { is: clip, x: $x, min: $alpha, max: $beta }
  threshold: { is: clip, x: $x, min: $alpha }
  linear_activation: { is: affine, x: $x, factor: $alpha, offset: $beta }
  softplus_parametric: { is: sameShape, x: $x, weights: [$alpha, $beta] }
  clamped_relu scaled_tanh softsign thresholded_relu: *sameShape

  # Arithmetic
  abs: { is: abs, x: $x }
  sign: { is: sign, x: $x }
  floor: { is: floor, x: $x }
  ceil: { is: ceil, x: $x }
  round: { is: round, x: $x }
  sqrt: { is: sqrt, x: $x }
  rsqrt: { is: rsqrt, x: $x }
  square: { is: square, x: $x }
  inverse: { is: reciprocal, x: $x }
  exp: { is: exp, x: $x }
  log: { is: log, x: $x }
  erf: { is: erf, x: $x }
  sin: { is: sin, x: $x }
  cos: { is: cos, x: $x }
  logical_not: { is: not, x: $x }
  acos asin atan atanh cosh sinh tan exp2: *sameShape
  add: &binary { is: add, a: $x, b: $y }
  sub: { <<: *binary, is: sub }
  mul: { <<: *binary, is: mul }
  real_div: { <<: *binary, is: div }
  floor_div: { <<: *binary, is: floorDiv }
  mod: { <<: *binary, is: mod }
  pow: { <<: *binary, is: pow }
  minimum: { <<: *binary, is: min }
  maximum: { <<: *binary, is: max }
  equal: { <<: *binary, is: equal }
  not_equal: { <<: *binary, is: notEqual }
  less: { <<: *binary, is: less }
  less_equal: { <<: *binary, is: lessOrEqual }
  greater: { <<: *binary, is: greater }
  greater_equal: { <<: *binary, is: greaterOrEqual }
  logical_and: { <<: *binary, is: and }
  logical_or: { <<: *binary, is: or }
  logical_xor: { <<: *binary, is: xor }
  select: { is: where, named: a b, condition: $cond }

  # Types
  identity: { is: identity, x: $x }
  cast: { is: cast, x: $x }
  quantize: { is: quantize, x: $input }
  dequantize: { is: dequantize, x: $input, xScale: $scale, xZeroPoint: $zero_point, xAxis: $axis }

  # Reduction
  reduce_mean: &reduce { is: reduceMean, named: x axes, keepDims: $keep_dims }
  reduce_sum: { <<: *reduce, is: reduceSum }
  reduce_prod: { <<: *reduce, is: reduceProd }
  reduce_max: { <<: *reduce, is: reduceMax }
  reduce_min: { <<: *reduce, is: reduceMin }
  reduce_l2_norm: { <<: *reduce, is: reduceL2 }
  reduce_l1_norm reduce_log_sum reduce_sum_square: { <<: *reduce, is: reduce }
  reduce_log_sum_exp: { <<: *reduce, is: reduceLogSumExp }
  reduce_argmax: &argMax { is: argMax, x: $x, axis: $axis | -1, keepDims: $keep_dims }
  reduce_argmin: { <<: *argMax, is: argMin }
  cumsum: { is: cumSum, named: x exclusive reverse, axis: $axis | 0 }
  topk: { is: topK, named: x axis, k: $k | 1 }
  argsort: *sameShape

  # Layout
  reshape: { is: reshape, x: $x, shape: shapeWithoutZeros() | $shape }
  reshape_like: { is: reshape, x: $x, shape: borrowedShape() }
  flatten2d: { is: toMatrix, named: x axis }
  squeeze: { is: squeeze, named: x axes, lenient: true }
  expand_dims: { is: unsqueeze, named: x axes }
  transpose: { is: transpose, named: x perm }
  tile: { is: tile, x: $x, repeats: $reps, padsRank: true }
  concat: { is: concat, values: scalarsAsLists(), axis: $axis }
  stack: { is: stack, named: values axis }
  split: { is: split, named: x axis, sizes: $split_sizes, count: $num_splits }
  slice_by_size: { is: slice, x: $x, starts: $begin, sizes: $size }
  slice_by_index:
    is: stridedSlice
    x: $x
    starts: $begin
    ends: $end
    steps: $stride
    startMask: $begin_mask
    endMask: $end_mask
    shrinkMask: $squeeze_mask
  slice_update: { is: sameShape, x: $x, weights: $update }
  crop: { is: slice, x: $x, axes: [-2, -1], starts: cropStarts(), ends: cropEnds() }
  pad: { is: pad, named: x mode, padPairs: $pad, lastAxes: true, value: $constant_val }
  band_part reverse reverse_sequence: *sameShape

  # Images
  upsample_bilinear upsample_nearest_neighbor:
    {
      is: resize,
      x: $x,
      axes: [-2, -1],
      scales: [$scale_factor_height | 1, $scale_factor_width | 1],
    }
  resize_bilinear resize_nearest_neighbor:
    { is: resize, x: $x, axes: [-2, -1], sizes: [$target_size_height | 1, $target_size_width | 1] }
  resize: { is: resize, x: $x, sizes: resizedShape() }
  depth_to_space pixel_shuffle: { is: depthToSpace, x: $x, block: $block_size | $upscale_factor }
  space_to_depth pixel_unshuffle:
    { is: spaceToDepth, x: $x, block: $block_size | $downscale_factor }
  resample: { is: gridSample, x: $x, grid: $coordinates }
  crop_resize:
    { is: roiPool, x: $x, boxes: $boxes | $roi, sizes: [$target_height | 1, $target_width | 1] }

  # Indexing
  gather: { is: gather, named: x indices axis, batchDims: $batch_dims }
  gather_along_axis: { is: gatherElements, named: x indices axis }
  gather_nd: { is: gatherNd, named: x indices, batchDims: $batch_dims }
  scatter scatter_along_axis scatter_nd:
    is: scatter
    x: $data
    named: indices updates
    reduction: $mode | add
    switch: $mode
    cases: { update: { reduction: none } }
  non_zero: { is: nonZero, x: $x, byRow: true }
  one_hot: { is: oneHot, named: indices axis, depth: $one_hot_vector_size }

  # Generators
  shape: { is: shape, x: $x }
  fill: { is: fill, shape: $shape, value: $value | 0 }
  fill_like: { is: fill, shape: $ref_tensor.shape, value: $value | 0 }
  random_bernoulli random_normal random_uniform: { is: fill, shape: $shape }
  range_1d: { is: range, start: $start, limit: $end, delta: $step }

  # Control flow
  read_state: { is: readState, x: $input }
  cond: { is: if, condition: $pred }
  while_loop: { is: while, values: $loop_vars }

# The layers of neural networks. The older ones work on the last three axes, as C, H and W.
network:
  # Layers
  convolution:
    is: conv
    x: $0
    weight: $weights | $1
    bias: $bias
    <<: &blobWindow
      layout: ...CHW
      kernel: $kernelSize | 3
      strides: $stride
      padding: samePadding()
      padPairs: $valid.paddingAmounts
    dilations: $dilationFactor
    groups: groups()
    filters: $outputChannels
    switch: $isDeconvolution
    cases: { 1: { is: convTranspose, outputShape: $outputShape | sameSpread() } }
  convolution3d:
    is: conv
    x: $0
    weight: $weights
    bias: $bias
    <<: &volumeWindow
      kernel: [$kernelDepth, $kernelHeight, $kernelWidth]
      strides: [$strideDepth, $strideHeight, $strideWidth]
      padding: $paddingType
      padPairs:
        - [$customPaddingFront, $customPaddingBack]
        - [$customPaddingTop, $customPaddingBottom]
        - [$customPaddingLeft, $customPaddingRight]
    dilations: [$dilationDepth, $dilationHeight, $dilationWidth]
    groups: groups()
    filters: $outputChannels
    switch: $isDeconvolution
    cases:
      {
        1: { is: convTranspose, weight: volumeFilters(), outputShape: $outputShape | sameSpread() },
      }
  innerProduct:
    <<: &dense { is: linear, x: $0, weight: $weights, bias: $bias }
    axis: firstFeatureAxis()
    inFeatures: $inputChannels
    outFeatures: $outputChannels
  batchedMatmul:
    switch: hasOneInput()
    cases:
      1: *dense
      0: { is: matmul, a: leftMatrix(), b: rightMatrix(), named: transposeA transposeB }
  embedding embeddingND:
    switch: $hasBias
    cases: { 0: { is: gather, x: $weights, indices: $0, axis: 1 } }
  simpleRecurrent gru uniDirectionalLSTM: &recurrent
    is: recurrent
    x: steps()
    weights: matrices()
    biases: vectors()
    features: $inputVectorSize
    hidden: $outputVectorSize
    results: 1NW11 1NH11 1NH11 1NH11 1NH11
    switch: $sequenceOutput | $params.sequenceOutput
    cases: { 1: { results: TNW11 1NH11 1NH11 1NH11 1NH11 } }
  biDirectionalLSTM: { <<: *recurrent, directions: 2 }

  # Pooling
  pooling:
    switch: $globalPooling
    cases:
      0:
        <<: *blobWindow
        x: $0
        pads: $includeLastPixel
        ceil: includesLastPixel()
        lastWindow: insideIfPadded
        switch: $type
        cases: { MAX: maxPool, AVERAGE: avgPool, L2: lpPool }
      1:
        layout: ...CHW
        switch: $type
        cases: { MAX: globalMaxPool, AVERAGE: globalAvgPool, L2: globalLpPool }
  pooling3d: { <<: *volumeWindow, switch: $type, cases: { MAX: maxPool, AVERAGE: avgPool } }
  globalPooling3d: { switch: $type, cases: { MAX: globalMaxPool, AVERAGE: globalAvgPool } }

  # Normalization
  batchnorm:
    x: $0
    scale: $gamma
    bias: $beta
    layout: ...CHW
    epsilon: $epsilon
    switch: normalizesInstances()
    cases: { 0: { is: batchNorm, named: mean variance }, 1: instanceNorm }
  layerNormalization:
    { is: layerNorm, x: $0, scale: $gamma, bias: $beta, epsilon: $eps, axis: firstNormalizedAxis() }
  softmax: { is: softmax, axis: -3 }
  softmaxND: { is: softmax, named: axis }
  mvn l2normalize lrn: sameShape
  scale bias: sameShape

  # Activations
  activation:
    switch: $function
    cases:
      linear: { is: affine, factor: $linear.alpha, offset: $linear.beta }
      ReLU: relu
      leakyReLU: { is: leakyRelu, alpha: $leakyReLU.alpha }
      PReLU: prelu
      tanh: tanh
      sigmoid: sigmoid
      sigmoidHard: { is: hardSigmoid, alpha: $sigmoidHard.alpha, beta: $sigmoidHard.beta }
      ELU: { is: elu, alpha: $ELU.alpha }
      softplus: softplus
      thresholdedReLU scaledTanh softsign parametricSoftplus: sameShape
  gelu: { is: gelu, switch: $mode, cases: { SIGMOID_APPROXIMATION: quickGelu } }
  tanh: tanh
  clip: { is: clip, min: $minVal, max: $maxVal }
  clampedReLU: sameShape

  # Arithmetic
  unary:
    is: sameShape
    switch: plainFunction()
    cases:
      SQRT: sqrt
      RSQRT: rsqrt
      INVERSE: reciprocal
      POWER: { is: pow, a: $0, b: $alpha }
      EXP: exp
      LOG: log
      ABS: abs
      THRESHOLD: { is: clip, min: $alpha }
  ceil: ceil
  floor: floor
  sign: sign
  round: round
  sin: sin
  cos: cos
  erf: erf
  logicalNot: not
  exp2 tan asin acos atan sinh cosh asinh acosh atanh: sameShape
  add: &withInputsOrAlpha { is: add, a: $0, b: $1... | $alpha }
  multiply: { <<: *withInputsOrAlpha, is: mul }
  max: { <<: *withInputsOrAlpha, is: max }
  min: { <<: *withInputsOrAlpha, is: min }
  equal: { <<: *withInputsOrAlpha, is: equal }
  notEqual: { <<: *withInputsOrAlpha, is: notEqual }
  lessThan: { <<: *withInputsOrAlpha, is: less }
  lessEqual: { <<: *withInputsOrAlpha, is: lessOrEqual }
  greaterThan: { <<: *withInputsOrAlpha, is: greater }
  greaterEqual: { <<: *withInputsOrAlpha, is: greaterOrEqual }
  average: broadcasting
  logicalAnd: and
  logicalOr: or
  logicalXor: xor
  addBroadcastable: add
  subtractBroadcastable: sub
  multiplyBroadcastable: mul
  divideBroadcastable: div
  floorDivBroadcastable: floorDiv
  modBroadcastable: mod
  powBroadcastable: pow
  minBroadcastable: min
  maxBroadcastable: max
  whereBroadcastable: where
  copy: identity

  # Reduction
  reduce:
    keepDims: true
    switch: $mode
    cases:
      SUM: &lastAxes { is: reduceSum, axes: namedAxes() }
      AVG: { <<: *lastAxes, is: reduceMean }
      PROD: { <<: *lastAxes, is: reduceProd }
      MAX: { <<: *lastAxes, is: reduceMax }
      MIN: { <<: *lastAxes, is: reduceMin }
      L2: { <<: *lastAxes, is: reduceL2 }
      LOGSUM SUMSQUARE L1: { <<: *lastAxes, is: reduce }
      ARGMAX: { is: argMax, axis: namedAxes() }
  reduceMean:
    &reduceAxes {
      is: reduceMean,
      keepDims: $keepDims,
      switch: $reduceAll,
      cases: { 0: { axes: $axes } },
    }
  reduceSum: { <<: *reduceAxes, is: reduceSum }
  reduceProd: { <<: *reduceAxes, is: reduceProd }
  reduceMax: { <<: *reduceAxes, is: reduceMax }
  reduceMin: { <<: *reduceAxes, is: reduceMin }
  reduceL2: { <<: *reduceAxes, is: reduceL2 }
  reduceL1 reduceLogSum reduceSumSquare: { <<: *reduceAxes, is: reduce }
  reduceLogSumExp: { <<: *reduceAxes, is: reduceLogSumExp }
  argMax:
    &argExtreme { is: argMax, axis: $axis, switch: $removeDim, cases: { 0: { keepDims: true } } }
  argMin: { <<: *argExtreme, is: argMin }
  cumSum: { is: cumSum, axis: $1 | $axis, exclusive: $excludeFinalSum, reverse: $reverse }
  topK: { is: topK, k: $1 | $K, axis: $axis }
  argSort: sameShape

  # Layout
  reshape: { is: reshape, shape: blobShape() }
  flatten: { is: reshape, shape: allInChannels() }
  reshapeStatic: { is: reshape, shape: $targetShape }
  reshapeDynamic: { is: reshape, shape: $1 }
  reshapeLike: { is: reshape, shape: $1.shape }
  rankPreservingReshape: { is: reshape, shape: $targetShape, zeroCopies: true }
  flattenTo2D: { is: toMatrix, named: axis }
  squeeze: { is: squeeze, lenient: true, switch: $squeezeAll, cases: { 0: { axes: $axes } } }
  expandDims: { is: unsqueeze, named: axes }
  permute: { is: transpose, perm: orderAroundBatch() }
  transpose: { is: transpose, perm: $axes }
  broadcastToStatic: { is: expand, shape: $targetShape }
  broadcastToDynamic: { is: expand, shape: $1 }
  broadcastToLike: { is: expand, shape: $1.shape }
  tile: { is: tile, repeats: $1 | $reps, padsRank: true }
  sequenceRepeat: { is: tile, repeats: [repetitions(), 1, 1, 1, 1], padsRank: true }
  concat: { is: concat, axis: -3, switch: $sequenceConcat, cases: { 1: { axis: -5 } } }
  concatND: { is: concat, named: axis }
  stack: { is: stack, named: axis }
  split: { is: split, axis: -3 }
  splitND: { is: split, axis: $axis, sizes: $splitSizes }
  slice:
    is: slice
    starts: $startIndex
    ends: $endIndex
    steps: $stride
    switch: $axis
    cases: { CHANNEL_AXIS: { axes: -3 }, HEIGHT_AXIS: { axes: -2 }, WIDTH_AXIS: { axes: -1 } }
  sliceBySize: { is: slice, starts: $1, sizes: $size, axes: $axis }
  sliceStatic sliceDynamic:
    is: stridedSlice
    starts: $1 | $beginIds
    ends: $2 | $endIds
    steps: $3 | $strides
    startMask: $4 | $beginMasks
    endMask: $5 | $endMasks
    shrinkMask: $6 | $squeezeMasks
  crop:
    is: slice
    axes: [-2, -1]
    switch: hasOneInput()
    cases:
      1: { starts: cropStarts(), ends: cropEnds() }
      0: { starts: $offset, sizes: ['$1.shape[-2]', '$1.shape[-1]'] }
  padding:
    { is: pad, padPairs: $paddingAmounts, axes: [-2, -1], mode: $padding, value: $constant.value }
  constantPad: { is: pad, padPairs: padsUpToSizes() | $1 | $padAmounts, value: $value }
  reverse reverseSeq matrixBandPart lowerTriangular upperTriangular: { is: sameShape, inputs: x }

  # Images
  upsample: { is: resize, layout: ...CHW, scales: $fractionalScalingFactor | $scalingFactor | 1 }
  resizeBilinear: { is: resize, layout: ...CHW, sizes: $targetSize | 1 }
  reorganizeData:
    {
      is: depthToSpace,
      layout: ...CHW,
      block: $blockSize,
      switch: $mode,
      cases: { SPACE_TO_DEPTH: spaceToDepth },
    }
  cropResize: { is: roiPool, sizes: $targetSize }

  # Indexing
  gather: { is: gather, named: axis }
  gatherAlongAxis: { is: gatherElements, named: axis }
  gatherND: gatherNd
  scatter scatterND scatterAlongAxis:
    { is: scatter, reduction: $mode, switch: $mode, cases: { SCATTER_UPDATE: { reduction: none } } }
  whereNonZero: { is: nonZero, byRow: true }
  oneHot: { is: oneHot, depth: $1 | $oneHotVectorSize, axis: $axis }

  # Generators
  getShape: shape
  fillStatic: { is: fill, shape: $targetShape, value: $value }
  fillDynamic: { is: fill, shape: $0, value: $value }
  fillLike: { is: fill, shape: $0.shape, value: $value }
  randomNormalStatic randomUniformStatic randomBernoulliStatic: { is: fill, shape: $outputShape }
  randomNormalDynamic randomUniformDynamic randomBernoulliDynamic: { is: fill, shape: $0 }
  randomNormalLike randomUniformLike randomBernoulliLike: { is: fill, shape: $0.shape }
  rangeStatic rangeDynamic:
    { is: range, limit: $0 | $endValue, start: $1 | $startValue, delta: $2 | $stepSizeValue }

  # Control flow
  branch: { is: if, condition: $input, values: $before, then: ifBranch, else: elseBranch }
  loop: { is: loop, limit: $input | $maxLoopIterations, values: $before, body: bodyNetwork }

# The models of a pipeline.
models:
  mlProgram neuralNetwork neuralNetworkClassifier neuralNetworkRegressor: call
  pipeline pipelineClassifier pipelineRegressor: call
