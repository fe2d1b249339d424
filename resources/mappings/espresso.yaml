# What the layers of compiled Core ML networks mean. docs/operators.md explains the rows.
# Apple does not document them, so a form whose meaning is in doubt has no row.

# Layers
convolution: &conv
  is: conv
  x: $0
  weight: $weights
  bias: $biases
  <<: &window
    layout: ...CHW
    strides: [$stride_y | 1, $stride_x | 1]
    padding: padding()
    padPairs: &sides [$pad_t | 0, $pad_b | 0, $pad_l | 0, $pad_r | 0]
  kernel: [$Ny, $Nx]
  dilations: [$dilation_y | 1, $dilation_x | 1]
  groups: $n_groups | 1
  filters: $C
  activation: fusedActivation()
deconvolution: { <<: *conv, is: convTranspose, weight: transposedFilters() }
inner_product:
  switch: $is_lookup | 0
  cases:
    0:
      is: linear
      x: $0
      weight: $weights
      bias: $biases
      axis: featureAxis()
      inFeatures: $nB
      outFeatures: $nC
      activation: fusedActivation()
batch_matmul:
  switch: $channel_mode | 0
  cases: { 0: { is: matmul, transposeA: $transpose_x, transposeB: $transpose_y } }

# Pooling
pool:
  switch: $is_global | 0
  cases:
    0:
      <<: *window
      kernel: [$size_y, $size_x]
      ceil: roundsUp()
      lastWindow: insideIfPadded
      switch: $avg_or_max
      cases: { average: avgPool, max: maxPool, L2: lpPool }
    1:
      layout: ...CHW
      switch: $avg_or_max
      cases: { average: globalAvgPool, max: globalMaxPool, L2: globalLpPool }

# Normalization
batchnorm:
  x: $0
  scale: channelScales()
  layout: ...CHW
  switch: $training_instancenorm | 0
  cases: { 0: batchNorm, 1: { is: instanceNorm, epsilon: $training_eps } }
softmax: { is: softmax, axis: softmaxAxis() }
lrn l2_normalize instancenorm_1d: sameShape

# Elementwise
activation:
  is: sameShape
  switch: $mode
  cases:
    ReLU: relu
    tanh: tanh
    leakyReLU: { switch: hasOneInput(), cases: { 1: { is: leakyRelu, alpha: $alpha } } }
    sigmoid: sigmoid
    linear: { is: affine, factor: $alpha, offset: $beta }
    ELU: { is: elu, alpha: $alpha }
    softplus: softplus
    GELU tanhGELU: gelu
    sigmoidGELU: quickGelu
    erf: erf
    SiLU: silu
    hardSwish: hardSwish
elementwise:
  activation: fusedActivation()
  switch: operandKind()
  cases:
    two:
      switch: $operation
      cases: { add: add, multiply: mul, subtract: sub, divide: div, pow: pow, min: min, max: max }
    many:
      switch: $operation
      cases: { add multiply subtract divide pow min max: broadcasting }
    scaled:
      switch: $operation
      cases: &withAlpha
        add addAlpha: { is: add, a: $0, b: $alpha }
        multiply multiplyByAlpha: { is: mul, a: $0, b: $alpha }
        threshold: { is: clip, min: $alpha }
        clip: { is: clip, min: $alpha, max: $beta }
        pow min max: sameShape
    one:
      switch: $operation
      cases:
        {
          <<: *withAlpha,
          inverse: reciprocal,
          sqrt: sqrt,
          rsqrt: rsqrt,
          abs: abs,
          log: log,
          exp: exp,
        }
copy: identity

# Layout
reshape:
  { switch: $mode | 0, cases: { 0: { is: reshape, shape: targetShape(), zeroCopies: true } } }
flatten: { switch: $mode | 0, cases: { 0: { is: reshape, shape: allInChannels() } } }
transpose: { is: transpose, perm: permutation() }
squeeze: { switch: $version, cases: { 1: { is: squeeze, axes: listedAxes(), lenient: true } } }
expand_dims: { is: unsqueeze, axes: listedAxes() }
concat: { is: concat, axis: -3 }
sequence_concat: { is: concat, axis: -5 }
general_concat: { switch: $nd_mode, cases: { 1: { is: concat, named: axis } } }
stack_nd: { is: stack, axis: $nd_axis }
slice: { is: slice, starts: $start, ends: $end, axes: sliceAxis() }
general_padding: { is: pad, padPairs: *sides, lastAxes: true, value: $pad_value }
tensor_zero_pad:
  { switch: $nd_mode, cases: { 1: { is: pad, padPairs: listedPads(), named: value } } }
upsample:
  switch: $use_fractional_scale_factors | 0
  cases: { 0: { is: resize, scales: [$scaling_factor_y, $scaling_factor_x], axes: [-2, -1] } }
load_constant: constant
