# What Paddle's operators mean. docs/operators.md explains the rows.
# A setting may come as a tensor, a list of tensors or an attribute, and the first of them counts.
# Names with capitals are a program's slots; PIR has the main operands in the same positions.

common:
  # Layers
  deformable_conv deformable_conv_v1: &filtering
    is: conv
    x: $0
    weight: $Filter | $filter | $1
    bias: $Bias | $bias
    <<: &window
      layout: $data_format | NCHW
      strides: $strides
      padding: $padding_algorithm
      padPairs: padPairs()
    dilations: $dilations
    groups: $groups
    activation: activation()
    weightScale: scaleAfterwards()
    weightAxis: axisAfterwards()
  conv2d conv3d depthwise_conv2d fused_conv2d fused_conv3d: &conv
    <<: *filtering
    residual: $ResidualData | $residual
  conv2d_fusion fused_conv2d_add_act:
    <<: *conv
    switch: $data_format
    cases: { NHWC: { weightLayout: OHWI } }
  conv2d_transpose conv3d_transpose depthwise_conv2d_transpose:
    <<: *filtering
    is: convTranspose
    outputPadding: $output_padding
    outputShape: transposedSize()
  matmul_v2 bmm mv: &matmul
    is: matmul
    a: $0
    b: $1
    transposeA: $trans_x | $transpose_x | $transpose_X
    transposeB: $trans_y | $transpose_y | $transpose_Y
    alpha: $alpha
    bScale: scaleAfterwards()
    bAxis: axisAfterwards()
  matmul: { switch: hasFusedLayout(), cases: { 0: *matmul } }
  fused_gemm_epilogue: { <<: *matmul, bias: $2, activation: activation() }
  addmm: { is: matmul, inputs: bias a b, alpha: $Alpha | $alpha }
  fc:
    switch: $padding_weights | 0
    cases:
      0: { is: linear, weightLayout: IO, axis: $in_num_col_dims | 1, activation: activation() }
  einsum: { is: einsum, values: firstList(), named: equation }
  lookup_table_v2 c_embedding embedding: { is: gather, inputs: indices x }
  flash_attn memory_efficient_attention fused_dot_product_attention:
    is: attention
    inputs: query key value
    keyAxis: 1
    heads: $0.shape[2]
    keyValueHeads: $1.shape[2]
  fused_rotary_position_embedding: rotary
  rnn:
    is: recurrent
    x: $0
    weights: recurrentMatrices()
    biases: recurrentBiases()
    hidden: $hidden_size
    layers: $num_layers
    results: TNW
    switch: $is_bidirec
    cases: { 1: { directions: 2 } }

  # Pooling
  pool2d pool3d max_pool2d_with_index max_pool3d_with_index:
    switch: pooling()
    cases:
      max: &maxPool
        is: maxPool
        <<: *window
        kernel: $ksize | $kernel_size
        ceil: $ceil_mode
        lastWindow: anywhere
      avg: { <<: *maxPool, is: avgPool }
      global-max: { is: globalMaxPool, layout: $data_format }
      global-avg: { is: globalAvgPool, layout: $data_format }
      adaptive-max: { is: adaptiveMaxPool, layout: $data_format, sizes: $ksize | $kernel_size }
      adaptive-avg: { is: adaptiveAvgPool, layout: $data_format, sizes: $ksize | $kernel_size }
  roi_align roi_pool: { is: roiPool, sizes: [$pooled_height, $pooled_width] }

  # Normalization
  batch_norm sync_batch_norm:
    is: batchNorm
    <<: &scaled { x: $0, scale: $Scale | $scale, bias: $Bias | $bias, epsilon: $epsilon }
    mean: $Mean | $mean
    variance: $Variance | $variance
    layout: $data_layout | $data_format
  instance_norm: { is: instanceNorm, <<: *scaled }
  group_norm: { is: groupNorm, <<: *scaled, named: groups, layout: $data_layout | $data_format }
  layer_norm: { is: layerNorm, <<: *scaled, axis: normalizedAxis() }
  skip_layernorm: { is: layerNorm, inputs: x residual scale bias, named: epsilon }
  affine_channel: { is: sameShape, inputs: x weights }
  softmax: { is: softmax, axis: $axis | -1 }
  log_softmax: { is: logSoftmax, axis: $axis | -1 }

  # Activations
  relu: relu
  relu6: relu6
  leaky_relu: { is: leakyRelu, alpha: $alpha | $negative_slope }
  prelu: prelu
  elu: { is: elu, named: alpha }
  selu: { is: selu, named: alpha }
  gelu: { is: gelu, inputs: x }
  swish silu: { is: silu, switch: $beta | 1, cases: { 1.702: quickGelu } }
  mish: mish
  sigmoid: sigmoid
  hard_sigmoid hardsigmoid: { is: hardSigmoid, alpha: $slope, beta: $offset }
  hard_swish hardswish: hardSwish
  softplus: { is: softplus, named: beta }
  tanh: tanh
  brelu hardtanh: { is: clip, min: $t_min, max: $t_max }
  ? celu logsigmoid softsign hard_shrink hardshrink softshrink tanh_shrink thresholded_relu stanh
    log2 log10 log1p expm1 logit tan asin acos atan sinh cosh asinh acosh atanh erfinv trunc
    isfinite isinf isnan isfinite_v2 isinf_v2 isnan_v2 bitwise_not lrn norm flip reverse roll tril
    triu tril_triu shuffle_channel channel_shuffle temporal_shift bernoulli box_clip
    sequence_softmax lod_reset label_smooth c_allreduce_sum c_broadcast all_reduce broadcast
  : { is: sameShape, inputs: x }

  # Arithmetic
  elementwise_add add: { is: add, <<: &pair { a: left(), b: right() } }
  elementwise_sub subtract: { is: sub, <<: *pair }
  elementwise_mul multiply: { is: mul, <<: *pair }
  elementwise_div divide: { is: div, <<: *pair }
  elementwise_floordiv floor_divide: { is: floorDiv, <<: *pair }
  elementwise_mod remainder: { is: mod, <<: *pair }
  elementwise_pow: { is: pow, <<: *pair }
  elementwise_max maximum fmax: { is: max, <<: *pair }
  elementwise_min minimum fmin: { is: min, <<: *pair }
  equal: { is: equal, <<: *pair }
  not_equal: { is: notEqual, <<: *pair }
  less_than: { is: less, <<: *pair }
  less_equal: { is: lessOrEqual, <<: *pair }
  greater_than: { is: greater, <<: *pair }
  greater_equal: { is: greaterOrEqual, <<: *pair }
  logical_and bitwise_and: and
  logical_or: or
  logical_xor: xor
  logical_not: not
  bitwise_or bitwise_xor atan2: broadcasting
  pow: { is: pow, a: $0, b: $FactorTensor | $factor | $y }
  scale: { is: affine, factor: $ScaleTensor | $scale, offset: offset() }
  increment: { is: affine, offset: $step | $value | 1 }
  clip: { is: clip, min: $Min | $min, max: $Max | $max }
  where: where
  abs: abs
  sign: sign
  floor: floor
  ceil: ceil
  round: round
  sqrt: sqrt
  rsqrt: rsqrt
  square: square
  reciprocal: reciprocal
  exp: exp
  log: log
  erf: erf
  sin: sin
  cos: cos
  cast: cast
  assign share_data memcpy memcpy_d2h memcpy_h2d c_identity moving_average_abs_max_scale: identity
  dropout: { is: dropout, inputs: x }

  # Quantization
  ? quantize quantize_linear fake_quantize_abs_max fake_quantize_range_abs_max
    fake_quantize_moving_average_abs_max fake_channel_wise_quantize_abs_max
  : quantize
  dequantize dequantize_linear fake_dequantize_max_abs fake_channel_wise_dequantize_max_abs:
    { is: dequantize, xScale: scale(), xAxis: $quant_axis }
  ? fake_quantize_dequantize_abs_max fake_quantize_dequantize_moving_average_abs_max
    fake_channel_wise_quantize_dequantize_abs_max
  : fakeQuantize

  # Reductions
  reduce_mean mean: &reduce
    is: reduceMean
    axes: $dim | $axis
    keepDims: $keep_dim | $keepdim
    switch: $reduce_all | $asvector
    cases: { 1: { axes: [] } }
  mean_all: reduceMean
  reduce_sum: &reduceSum { <<: *reduce, is: reduceSum }
  reduce_prod prod: { <<: *reduce, is: reduceProd }
  reduce_max reduce_amax max amax: { <<: *reduce, is: reduceMax }
  reduce_min reduce_amin min amin: { <<: *reduce, is: reduceMin }
  frobenius_norm: { <<: *reduce, is: reduceL2 }
  reduce_any reduce_all any all: &otherReduction { <<: *reduce, is: reduce }
  logsumexp: { <<: *reduce, is: reduceLogSumExp }
  p_norm:
    switch: $porder
    cases: { 2: { <<: *reduce, is: reduceL2 }, 0 1: *otherReduction }
  arg_max argmax: &argMax
    is: argMax
    axis: $axis
    keepDims: $keepdims
    switch: $flatten
    cases: { 1: { axis: [] } }
  arg_min argmin: { <<: *argMax, is: argMin }
  cumsum:
    is: cumSum
    named: axis exclusive reverse
    switch: $flatten
    cases: { 1: { x: allElements() } }
  top_k top_k_v2 topk: { is: topK, k: $K | $k, named: axis }
  argsort: { is: topK, named: axis }

  # Layout
  reshape reshape2: { is: reshape, shape: $ShapeTensor | $Shape | $shape, zeroCopies: true }
  transpose transpose2: { is: transpose, perm: $axis | $perm }
  squeeze squeeze2: { is: squeeze, axes: $axes | $axis, lenient: true }
  unsqueeze unsqueeze2: { is: unsqueeze, axes: insertedAxes() }
  tile: { is: tile, repeats: $RepeatTimes | $repeat_times_tensor | $repeat_times, padsRank: true }
  concat: { is: concat, values: $X | $x, axis: $AxisTensor | $axis | 0 }
  stack: { is: stack, named: axis }
  slice: &slice
    is: slice
    starts: $StartsTensor | $StartsTensorList | $starts
    ends: $EndsTensor | $EndsTensorList | $ends
    axes: $axes
    sizes: sliceSizes()
    dropsAxes: $decrease_axis
  strided_slice: { <<: *slice, steps: sliceSteps() }
  pad: { is: pad, padPairs: $paddings, value: $pad_value }
  pad3d:
    is: pad
    padPairs: $Paddings | $paddings
    axes: [4, 3, 2]
    named: mode
    switch: $data_format
    cases: { NDHWC: { axes: [3, 2, 1] } }

  # Images
  ? nearest_interp linear_interp bilinear_interp bicubic_interp trilinear_interp nearest_interp_v2
    linear_interp_v2 bilinear_interp_v2 bicubic_interp_v2 trilinear_interp_v2
  : is: resize
    layout: $data_layout | $data_format | NCHW
    sizes: $SizeTensor | $size_tensor | $OutSize | $out_size | resizedSizes()
    scales: $Scale | $scale_tensor | $scale
  pixel_shuffle: { is: depthToSpace, block: $upscale_factor, layout: $data_format }
  pixel_unshuffle space_to_depth:
    { is: spaceToDepth, block: $downscale_factor | $blocksize, layout: $data_format }
  grid_sampler grid_sample: gridSample

  # Indexing
  gather: { is: gather, x: $0, indices: flatIndices(), axis: $Axis | $axis }
  index_select: { is: gather, axis: $dim | $axis }
  gather_nd: gatherNd
  take_along_axis: { is: gatherElements, axis: $Axis | $axis }
  index_sample: { is: gatherElements, axis: 1 }
  scatter: scatter
  scatter_nd_add: { is: scatter, reduction: add }
  put_along_axis: { is: scatter, reduction: $Reduce | $reduce }
  set_value set_value_with_tensor index_put:
    { is: sameShape, x: $0, weights: $ValueTensor | $values }
  where_index nonzero: { is: nonZero, byRow: true }

  # Generators
  shape shape64: shape
  size numel: size
  range arange: { is: range, start: $0, limit: $1, delta: $2 }
  eye: { is: fill, shape: matrixSizes() }
  linspace: { is: fill, shape: $2 }
  fill_constant full:
    { is: fill, shape: $ShapeTensor | $ShapeTensorList | $shape, value: filling() }
  fill_any_like full_like: { is: fill, shape: $0.shape, value: $value }
  fill_zeros_like: { is: fill, shape: $0.shape, value: 0 }
  fill_constant_batch_size_like full_batch_size_like:
    { is: fill, shape: shapeWithBatch(), value: filling() }

program:
  mul:
    switch: rankOfWeight()
    cases:
      2:
        is: linear
        weightLayout: IO
        axis: $x_num_col_dims | 1
        weightScale: scaleAfterwards()
  lookup_table: { is: gather, x: $1, indices: withoutLastAxis() }
  # The rows of these inputs are the steps of all sequences, and are projected already.
  lstm: &cell
    is: recurrent
    x: $0
    weights: $Weight
    biases: $Bias
    layout: TC
    hidden: $Weight.shape[0]
    results: TH TH
  lstmp: { <<: *cell, weights: [$Weight, $ProjWeight], results: TH }
  gru: { <<: *cell, results: TH }
  gru_unit: { <<: *cell, layout: NC, results: NH }
  row_conv: { is: sameShape, inputs: x weights }
  sum: { is: add, a: $0, b: $1... }
  flatten flatten2: { is: toMatrix, named: axis }
  flatten_contiguous_range: &flatten { is: flatten, start: $start_axis, end: $stop_axis }
  expand: { is: tile, repeats: $ExpandTimes | $expand_times_tensor | $expand_times }
  expand_v2: { is: expand, shape: $Shape | $expand_shapes_tensor | $shape }
  expand_as_v2: &expandAs { is: expand, shape: $1.shape | $target_shape }
  split: { is: split, axis: $AxisTensor | $axis, sizes: $SectionsTensorList | $sections }
  unstack unbind: { is: unstack, named: axis }
  pad2d:
    is: pad
    padPairs: $Paddings | $paddings
    axes: [2, 3]
    named: mode
    switch: $data_format
    cases: { NHWC: { axes: [1, 2] } }
  one_hot: { is: oneHot, indices: withoutLastAxis(), depth: $depth_tensor | $depth }
  one_hot_v2: { is: oneHot, depth: $depth_tensor | $depth }
  uniform_random gaussian_random truncated_gaussian_random randint:
    { is: fill, shape: $ShapeTensor | $ShapeTensorList | $shape }
  read_from_array: sequenceAt
  lod_array_length: sequenceLength
  tensor_array_to_tensor: &joinArray { is: concatSequence, named: axis, newAxis: $use_stack }

pir:
  linear: { is: linear, weightLayout: IO }
  # The kernels want the codes interleaved, so the scales do not say what each stands for.
  weight_only_linear llm_int8_linear:
    is: linear
    inFeatures: $1.shape[-1]
    outFeatures: $weight_scale.shape[-1]
    switch: $weight_dtype
    cases: { int4: { weightBits: 4 } }
  sum: *reduceSum
  add_n: broadcasting
  masked_fill: { is: where, inputs: b condition a }
  flatten: *flatten
  expand: { is: expand, shape: $1 }
  expand_as: *expandAs
  split: { is: split, sizes: $1, axis: $2, asSequence: true }
  split_with_num: { is: split, count: $num, axis: $1, asSequence: true }
  unstack unbind: { is: unstack, named: axis, asSequence: true }
  one_hot: { is: oneHot, depth: $1 }
  full_with_tensor: { is: fill, value: $0, shape: $1 }
  uniform gaussian randint: { is: fill, shape: $0 }
  0.combine: makeSequence
  0.split: unpackSequence
  0.slice: { is: sequenceAt, position: $index }
  array_length: sequenceLength
  array_to_tensor: *joinArray
  if: { is: if, inputs: condition }
