# What PyTorch's ATen operators mean. docs/operators.md explains the rows.
# Operators go without namespace or overload, and arguments by their names in the schema.

core:
  # Layers
  convolution:
    is: conv
    x: $input
    named: weight bias groups
    strides: $stride
    pads: $padding
    dilations: $dilation
    switch: $transposed
    cases: { 1: { is: convTranspose, outputPadding: $output_padding } }
  linear: { is: linear, x: $input, named: weight bias }
  addmm: { is: matmul, a: $mat1, b: $mat2, bias: $self, named: alpha, matrices: true }
  mm bmm: { is: matmul, a: $self, b: $mat2 }
  embedding: { is: gather, x: $weight, named: indices }
  scaled_dot_product_attention:
    is: attention
    named: query key value
    mask: $attn_mask
    broadcastsMask: true
    heads: $query.shape[-3]
    keyValueHeads: $key.shape[-3]

  # Pooling
  avg_pool2d: &pool
    is: avgPool
    layout: ...CHW
    kernel: $kernel_size
    strides: poolStrides()
    pads: $padding
    ceil: $ceil_mode
  max_pool2d max_pool2d_with_indices: { <<: *pool, is: maxPool, dilations: $dilation }
  _adaptive_avg_pool2d: { is: adaptiveAvgPool, layout: ...CHW, sizes: $output_size }

  # Normalization
  native_layer_norm:
    is: layerNorm
    <<: &scaled { x: $input, scale: $weight, bias: $bias, epsilon: $eps }
    axis: normalizedAxis()
  native_group_norm: { is: groupNorm, <<: *scaled, groups: $group }
  _native_batch_norm_legit _native_batch_norm_legit_no_training:
    { is: batchNorm, <<: *scaled, mean: $running_mean, variance: $running_var }
  _softmax: { is: softmax, axis: $dim }
  _log_softmax: { is: logSoftmax, axis: $dim }

  # Activations
  relu: relu
  leaky_relu: { is: leakyRelu, inputs: x, alpha: $negative_slope }
  elu: { is: elu, inputs: x, named: alpha }
  gelu: gelu
  silu: silu
  mish: mish
  sigmoid: sigmoid
  hardsigmoid: hardSigmoid
  hardswish: hardSwish
  tanh: tanh
  hardtanh clamp: &clipping
    switch: clipping()
    cases:
      relu: { is: relu, inputs: x }
      relu6: { is: relu6, inputs: x }
      clip: { is: clip, min: $min | $min_val, max: $max | $max_val }

  # Arithmetic. Either operand may be a plain number.
  mul: { is: mul, <<: &pair { a: $self, b: $other } }
  atan2 bitwise_or bitwise_xor: &broadcasting { is: broadcasting, values: [$self, $other] }
  add: { switch: scalesOther(), cases: { 0: { is: add, <<: *pair }, 1: *broadcasting } }
  sub: { switch: scalesOther(), cases: { 0: { is: sub, <<: *pair }, 1: *broadcasting } }
  rsub: { switch: scalesOther(), cases: { 0: { is: sub, a: $other, b: $self }, 1: *broadcasting } }
  div:
    switch: rounding()
    cases:
      { usual: { is: div, <<: *pair }, floor: { is: floorDiv, <<: *pair }, trunc: *broadcasting }
  floor_divide: { is: floorDiv, <<: *pair }
  remainder: { is: mod, <<: *pair }
  fmod: { is: fmod, <<: *pair }
  pow: { is: pow, a: $self, b: $exponent }
  maximum: { is: max, <<: *pair }
  minimum: { is: min, <<: *pair }
  eq: { is: equal, <<: *pair }
  ne: { is: notEqual, <<: *pair }
  lt: { is: less, <<: *pair }
  le: { is: lessOrEqual, <<: *pair }
  gt: { is: greater, <<: *pair }
  ge: { is: greaterOrEqual, <<: *pair }
  logical_and bitwise_and: { is: and, <<: *pair }
  logical_or: { is: or, <<: *pair }
  logical_xor: { is: xor, <<: *pair }
  logical_not: not
  where: { is: where, named: condition, <<: *pair }
  masked_fill: { is: where, condition: $mask, a: $value, b: $self }
  abs: abs
  neg: neg
  sign: sign
  floor: floor
  ceil: ceil
  round: round
  sqrt: sqrt
  rsqrt: rsqrt
  reciprocal: reciprocal
  exp: exp
  log: log
  erf: erf
  sin: sin
  cos: cos
  ? expm1 log2 log10 log1p logit tan asin acos atan sinh cosh asinh acosh atanh trunc isinf isnan
    bitwise_not flip roll tril triu
  : { is: sameShape, inputs: x }
  clone alias_copy detach_copy lift_fresh_copy: identity
  _to_copy: cast
  native_dropout: { is: dropout, inputs: x }

  # Reductions
  mean: &reduce { is: reduceMean, axes: reducedAxes(), keepDims: $keepdim }
  sum: { <<: *reduce, is: reduceSum }
  prod: { <<: *reduce, is: reduceProd }
  max amax: { switch: hasOther(), cases: { 0: { <<: *reduce, is: reduceMax }, 1: max } }
  min amin: { switch: hasOther(), cases: { 0: { <<: *reduce, is: reduceMin }, 1: min } }
  var var_mean: { <<: *reduce, is: reduce }
  any: { <<: *reduce, is: reduce, emptyMeansNone: hasAxes() }
  argmax: { is: argMax, axis: reducedAxes(), keepDims: $keepdim }
  argmin: { is: argMin, axis: reducedAxes(), keepDims: $keepdim }
  cumsum: { is: cumSum, axis: $dim }
  topk: { is: topK, named: k, axis: $dim }

  # Layout
  view view_copy: { is: reshape, shape: $size }
  permute_copy: { is: transpose, perm: $dims }
  transpose_copy: { is: transpose, swap: [$dim0, $dim1] }
  t_copy: transpose
  squeeze_copy: { is: squeeze, axes: reducedAxes(), lenient: true }
  unsqueeze_copy: { is: unsqueeze, axes: $dim }
  expand_copy: { is: expand, shape: $size }
  repeat: { is: tile, named: repeats, padsRank: true }
  cat: { is: concat, values: $tensors, axis: $dim }
  stack: { is: stack, values: $tensors, axis: $dim }
  split_copy:
    is: split
    axis: $dim
    switch: splitsEvenly()
    cases: { 0: { sizes: $split_size | $split_sizes }, 1: { chunk: $split_size } }
  split_with_sizes_copy: { is: split, axis: $dim, sizes: $split_sizes }
  unbind_copy: { is: unstack, axis: $dim }
  slice_copy: { is: slice, axes: $dim, starts: $start, ends: $end, steps: $step }
  narrow_copy: { is: slice, axes: $dim, starts: $start, sizes: $length }
  constant_pad_nd: { is: pad, padPairs: $pad, axes: paddedAxes(), named: value }
  reflection_pad1d reflection_pad2d reflection_pad3d:
    { is: pad, padPairs: $padding, axes: paddedAxes(), mode: reflect }
  replication_pad1d replication_pad2d replication_pad3d:
    { is: pad, padPairs: $padding, axes: paddedAxes(), mode: edge }

  # Images
  upsample_nearest2d upsample_bilinear2d:
    { is: resize, layout: NCHW, sizes: $output_size, scales: $scale_factors }
  pixel_shuffle: { is: depthToSpace, layout: ...CHW, block: $upscale_factor }
  pixel_unshuffle: { is: spaceToDepth, layout: ...CHW, block: $downscale_factor }
  grid_sampler_2d: gridSample

  # Indexing
  select_copy: { is: gather, x: $self, indices: $index, axis: $dim }
  index_select: { is: gather, x: $self, indices: listedIndices(), axis: $dim }
  gather: { is: gatherElements, x: $self, indices: $index, axis: $dim }
  scatter: &scatter { is: scatter, x: $self, indices: $index, updates: $src }
  scatter_add: { <<: *scatter, reduction: add }
  copy copy_ slice_scatter select_scatter index_put index_put_ masked_scatter:
    { is: sameShape, x: $self, weights: $src | $values | $source }
  nonzero: { is: nonZero, byRow: true }

  # Generators
  arange: { is: range, named: start, limit: $end, delta: $step }
  full empty rand randn: { is: fill, shape: $size, value: $fill_value }
  zeros: { is: fill, shape: $size, value: 0 }
  ones: { is: fill, shape: $size, value: 1 }
  full_like fill: { is: fill, shape: $self.shape, value: $fill_value | $value }
  scalar_tensor: { is: cast, x: $s }

  # Sizes
  sym_size: { is: gather, x: $self.shape, indices: $dim }
  sym_numel: size
  sym_max: { is: max, <<: *pair }
  sym_min: { is: min, <<: *pair }
  sym_float sym_int: cast
  sym_not: not
  _local_scalar_dense: squeeze

# The operators of quantized_decomposed.
quantized:
  quantize_per_tensor quantize_per_channel quantize_per_token: quantize
  dequantize_per_token: dequantize
  dequantize_per_tensor: { is: dequantize, xScale: $scale, xZeroPoint: $zero_point }
  dequantize_per_channel:
    &byChannel { is: dequantize, xScale: $scales, xZeroPoint: $zero_points, xAxis: $axis }
  dequantize_per_channel_group: { <<: *byChannel, xAxis: -1, blockSize: $group_size }
  embedding_byte:
    is: gather
    x: $weight
    named: indices
    xScale: $weight_scales
    xZeroPoint: $weight_zero_points
    xAxis: groupedAxis()
    blockSize: groupSize()
  # Their codes are not packed as the shared operator has them, so the scales are left out.
  embedding_4bit: { is: gather, x: $weight, named: indices, xBits: 4 }
  embedding_2bit: { is: gather, x: $weight, named: indices, xBits: 2 }
  mixed_mm: { is: matmul, a: $input, b: $weight }
  mixed_linear:
    is: linear
    x: $input
    named: weight
    weightScale: $weight_scales
    weightZeroPoint: $weight_zero_points
    weightAxis: groupedAxis()
    blockSize: groupSize()

# The operators that PyTorch's own files keep, and that ExecuTorch decomposes. In those files a view,
# such as `permute`, has the row of `permute_copy`, and `add_` that of `add`.
composite:
  # Layers
  conv1d conv2d conv3d _convolution_mode: &conv
    is: conv
    x: $input
    named: weight bias groups
    layout: unbatchedLayout()
    strides: $stride
    padding: namedPadding()
    pads: listedPadding()
    dilations: $dilation
  conv_transpose1d conv_transpose2d conv_transpose3d:
    { <<: *conv, is: convTranspose, outputPadding: $output_padding }
  _convolution:
    <<: *conv
    switch: $transposed
    cases: { 1: { is: convTranspose, outputPadding: $output_padding } }
  matmul mv dot: { is: matmul, a: $self, b: $other | $vec | $tensor }
  baddbmm: { is: matmul, a: $batch1, b: $batch2, bias: $self, named: alpha }
  einsum: { is: einsum, values: $tensors, named: equation }
  ? _scaled_dot_product_flash_attention _scaled_dot_product_flash_attention_for_cpu
    _scaled_dot_product_efficient_attention
  : is: attention
    named: query key value
    mask: $attn_mask | $attn_bias
    heads: $query.shape[-3]
    keyValueHeads: $key.shape[-3]
  lstm gru rnn_tanh rnn_relu quantized_lstm quantized_gru:
    is: recurrent
    x: $input
    weights: recurrentWeights()
    biases: recurrentBiases()
    layout: stepLayout()
    results: recurrentResults()
    hidden: hiddenSize()
    directions: directions()
    layers: $num_layers
  lstm_cell gru_cell:
    is: recurrent
    x: $input
    weights: [$w_ih, $w_hh]
    biases: [$b_ih, $b_hh]
    layout: NC
    results: NH NH
    hidden: $w_hh.shape[1]

  # Pooling
  avg_pool1d: { <<: *pool, layout: ...CW }
  avg_pool3d: { <<: *pool, layout: ...CDHW }
  max_pool1d: { <<: *pool, is: maxPool, layout: ...CW, dilations: $dilation }
  max_pool3d max_pool3d_with_indices:
    { <<: *pool, is: maxPool, layout: ...CDHW, dilations: $dilation }
  adaptive_avg_pool1d: &adaptive { is: adaptiveAvgPool, layout: ...CW, sizes: $output_size }
  adaptive_avg_pool2d: { <<: *adaptive, layout: ...CHW }
  adaptive_avg_pool3d _adaptive_avg_pool3d: { <<: *adaptive, layout: ...CDHW }
  adaptive_max_pool1d: { <<: *adaptive, is: adaptiveMaxPool }
  adaptive_max_pool2d: { <<: *adaptive, is: adaptiveMaxPool, layout: ...CHW }
  adaptive_max_pool3d: { <<: *adaptive, is: adaptiveMaxPool, layout: ...CDHW }

  # Normalization
  batch_norm native_batch_norm _native_batch_norm_legit_functional:
    { is: batchNorm, <<: *scaled, mean: $running_mean, variance: $running_var }
  instance_norm: { is: instanceNorm, <<: *scaled }
  layer_norm: { is: layerNorm, <<: *scaled, axis: normalizedAxis() }
  rms_norm: { is: rmsNorm, <<: *scaled, axis: normalizedAxis() }
  group_norm: { is: groupNorm, <<: *scaled, groups: $num_groups }
  softmax _safe_softmax: { is: softmax, axis: $dim }
  log_softmax: { is: logSoftmax, axis: $dim }
  _weight_norm: { is: sameShape, x: $v, weights: $g }

  # Activations
  relu6: relu6
  prelu: prelu
  selu: selu
  softplus: { is: softplus, inputs: x }
  clip clamp_min clamp_max: *clipping
  dropout feature_dropout alpha_dropout: { is: dropout, inputs: x }

  # Arithmetic. Python's operators on symbolic sizes are among these.
  true_divide truediv: { is: div, <<: *pair }
  floordiv: { is: floorDiv, <<: *pair }
  mod: { is: mod, <<: *pair }
  __and__ and: { is: and, <<: *pair }
  or: { is: or, <<: *pair }
  __or__ __xor__: *broadcasting
  lerp addcmul addcdiv: { is: broadcasting, values: [$self, $end, $weight, $tensor1, $tensor2] }
  square: square
  celu log_sigmoid threshold nan_to_num isfinite __invert__ channel_shuffle argsort bucketize:
    { is: sameShape, inputs: x }
  contiguous: identity
  to type_as: cast
  item: squeeze
  fake_quantize_per_tensor_affine fake_quantize_per_channel_affine: fakeQuantize
  dequantize: dequantize

  # Reductions
  all: { <<: *reduce, is: reduce, emptyMeansNone: hasAxes() }
  std: { <<: *reduce, is: reduce }
  norm linalg_vector_norm:
    { <<: *reduce, is: reduce, switch: $p | $ord, cases: { 2: { is: reduceL2 } } }
  logsumexp: { <<: *reduce, is: reduceLogSumExp }
  cumprod: { is: cumProd, axis: $dim }
  sort: { is: topK, axis: $dim }

  # Layout
  reshape _unsafe_view: { is: reshape, shape: $shape | $size }
  view_as reshape_as: { is: reshape, shape: $other.shape }
  unflatten: { is: reshape, shape: unflattenedShape() }
  flatten: { is: flatten, start: $start_dim, end: $end_dim }
  expand_as broadcast_to: { is: expand, shape: $other.shape | $size }
  tile: { is: tile, repeats: $dims, padsRank: true }
  swapaxes: { is: transpose, swap: [$axis0, $axis1] }
  movedim: { is: transpose, perm: movedAxes() }
  numpy_T: transpose
  mT: { is: transpose, swap: [-2, -1] }
  concat concatenate: { is: concat, values: $tensors, axis: $dim }
  chunk unsafe_chunk: { is: split, axis: $dim, chunk: chunkSize() }
  unsafe_split: { is: split, axis: $dim, chunk: $split_size }
  pad: { is: pad, padPairs: $pad, axes: paddedAxes(), named: mode value }

  # Images
  ? upsample_nearest1d upsample_nearest3d upsample_linear1d upsample_bicubic2d upsample_trilinear3d
    _upsample_nearest_exact2d _upsample_bilinear2d_aa _upsample_bicubic2d_aa
  : { is: resize, layout: NCHW, sizes: $output_size, scales: $scale_factors }
  grid_sampler: gridSample

  # Indexing
  index_add index_copy index_fill scatter_reduce:
    { is: sameShape, x: $self, weights: $source | $src | $value }

  # Generators
  new_empty new_full: { is: fill, shape: $size, value: $fill_value }
  new_zeros: { is: fill, shape: $size, value: 0 }
  new_ones: { is: fill, shape: $size, value: 1 }
  empty_like rand_like randn_like: { is: fill, shape: $self.shape }
  zeros_like zero: { is: fill, shape: $self.shape, value: 0 }
  ones_like: { is: fill, shape: $self.shape, value: 1 }
  linspace: { is: fill, shape: $steps }
  eye: { is: fill, shape: [$n, $m | $n] }

  # Sizes
  size: { switch: hasAxes(), cases: { 0: shape, 1: { is: gather, x: $self.shape, indices: $dim } } }
  numel: size
  dim: rank

  # Operators that run graphs
  cond: { is: if, condition: $pred, values: $operands }
  while_loop: { is: while, values: $operands }
  wrap_with_set_grad_enabled wrap_with_autocast invoke_subgraph: { is: call, values: $operands }
  map_impl scan: { is: scan, values: [$init, $xs], scanned: scannedCount() }

# The operators of torch.ao.nn.quantized, with their packed parameters taken apart.
packed:
  conv1d conv2d conv3d: *conv
  conv1d_relu conv2d_relu conv3d_relu: { <<: *conv, activation: relu }
  conv_transpose1d conv_transpose2d conv_transpose3d:
    { <<: *conv, is: convTranspose, outputPadding: $output_padding }
  linear linear_dynamic linear_dynamic_fp16: &linear { is: linear, x: $input, named: weight bias }
  linear_relu linear_relu_dynamic: { <<: *linear, activation: relu }
  add: add
  add_relu: { is: add, activation: relu }
  mul: mul
  add_scalar mul_scalar: { is: sameShape, inputs: x }
  cat: { is: concat, values: $tensors, axis: $dim }
  hardswish: { is: hardSwish, inputs: x }
  relu6: { is: relu6, inputs: x }
