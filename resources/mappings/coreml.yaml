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
  scaled_dot_product_attention: { is: attention, named: query key value, mask: $attn_mask }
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
      1: { is: layerNorm, named: x epsilon, scale: $gamma, bias: $beta, axis: firstNormalizedAxis() }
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
  reduce_l1_norm reduce_log_sum reduce_log_sum_exp reduce_sum_square: { <<: *reduce, is: reduce }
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
    { is: resize, x: $x, axes: [-2, -1], scales: [$scale_factor_height | 1, $scale_factor_width | 1] }
  resize_bilinear resize_nearest_neighbor:
    { is: resize, x: $x, axes: [-2, -1], sizes: [$target_size_height | 1, $target_size_width | 1] }
  resize: { is: resize, x: $x, sizes: resizedShape() }
  depth_to_space pixel_shuffle: { is: depthToSpace, x: $x, block: $block_size | $upscale_factor }
  space_to_depth pixel_unshuffle: { is: spaceToDepth, x: $x, block: $block_size | $downscale_factor }
  resample: { is: gridSample, x: $x, grid: $coordinates }
  crop_resize: { is: roiPool, x: $x, boxes: $boxes | $roi, sizes: [$target_height | 1, $target_width | 1] }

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
  cond: { is: if, condition: $pred }
  while_loop: { is: while, values: $loop_vars }
