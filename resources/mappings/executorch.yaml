# What ExecuTorch's own kernels mean, beside those in aten.yaml. docs/operators.md explains the rows.

kernels:
  # The runtime's primitives
  et_view: { is: reshape, shape: $size }
  _clone_dim_order MoveCall: identity
  _to_dim_order_copy: cast
  _empty_dim_order: { is: fill, shape: $size }
  floordiv: { is: floorDiv, <<: &pair { a: $self, b: $other } }
  truediv: { is: div, <<: *pair }
  mod: { is: mod, <<: *pair }

  # Language models. The axes are batch, length, heads and features, and the keys are the whole cache.
  custom_sdpa: &attention
    is: attention
    named: query key value
    mask: $attn_mask
    keyAxis: 1
    heads: $query.shape[2]
    keyValueHeads: $key.shape[2]
  sdpa_with_kv_cache: { <<: *attention, key: $key_cache, value: $value_cache }
  custom_quantized_sdpa:
    <<: *attention
    switch: $is_seq_at_dim_2
    cases: { 1: { keyAxis: 2, heads: '$query.shape[1]', keyValueHeads: '$key.shape[1]' } }

  # Cortex-M and Cadence. Sizes are channels first, however the tensors lie in memory.
  quantized_conv2d: &conv
    is: conv
    x: $input
    named: weight bias
    weightLayout: OHWI
    strides: $stride
    pads: $padding
    dilations: $dilation
  quantized_depthwise_conv2d: { <<: *conv, weightLayout: 1HWO }
  quantized_transpose_conv2d: { <<: *conv, is: convTranspose, outputPadding: $output_padding }
  quantized_conv2d_nchw: { <<: *conv, weightLayout: OIHW, groups: $groups }
  quantized_linear: { is: linear, x: $input, named: weight bias }
  quantized_batch_matmul: { is: matmul, a: $lhs, b: $rhs_transposed, transposeB: true }
  quantized_max_pool2d: &pool
    is: maxPool
    layout: NCHW
    kernel: $kernel_size
    strides: $stride
    pads: $padding
    dilations: $dilation
    ceil: $ceil_mode
  quantized_avg_pool2d: { <<: *pool, is: avgPool }
  quantized_add: add
  quantized_mul: mul
  quantized_activation: { is: sameShape, inputs: x }
  softmax: { is: softmax, axis: $dim }
  transpose: { is: transpose, named: perm }
  pad: { is: pad, pads: logicalPads(), value: $pad_value }

xnnpack:
  XNNConv2d: &conv
    is: conv
    <<: &window
      layout: NHWC
      pads: [$padding_top, $padding_left, $padding_bottom, $padding_right]
      dilations: [$dilation_height, $dilation_width]
      activation: activation()
    inputs: x weight bias
    weightLayout: OHWI
    strides: [$subsampling_height, $subsampling_width]
    groups: $groups
  XNNDepthwiseConv2d: { <<: *conv, weightLayout: 1HWO }
  XNNConvTranspose2d:
    <<: *conv
    is: convTranspose
    filters: $filter.shape[0]
    outputPadding: [$adjustment_height, $adjustment_width]
  XNNFullyConnected:
    is: linear
    activation: activation()
    switch: isTransposed()
    cases: { 1: { weightLayout: IO } }
  XNNBatchMatrixMultiply: { is: matmul, transposeB: isTransposed() }
  XNNScaledDotProductAttention: { is: attention, inputs: query key value _ mask }

  XNNMaxPooling2d: &pool
    is: maxPool
    <<: *window
    kernel: [$pooling_height, $pooling_width]
    strides: [$stride_height, $stride_width]
  XNNAvgPooling2d: { <<: *pool, is: avgPool, dilations: [] }
  XNNArgMaxPooling2d: { <<: *pool, strides: [$pooling_height, $pooling_width] }
  XNNGlobalAvgPooling2d: { is: globalAvgPool, layout: NHWC, activation: activation() }

  XNNSoftmax: { is: softmax, axis: -1 }
  XNNSigmoid: sigmoid
  XNNHardswish: hardSwish
  XNNLeakyReLU: { is: leakyRelu, alpha: $negative_slope }
  XNNELU: { is: elu, named: alpha }
  XNNPReLU: prelu
  XNNGelu: gelu
  XNNTanh: tanh
  XNNClamp:
    switch: activation() | clip
    cases: { relu: relu, relu6: relu6, clip: { is: clip, min: $output_min, max: $output_max } }

  XNNAdd: &binary { is: add, activation: activation() }
  XNNSubtract: { <<: *binary, is: sub }
  XNNMultiply: { <<: *binary, is: mul }
  XNNDiv: { <<: *binary, is: div }
  XNNMinimum: min
  XNNMaximum: max
  XNNFloor: floor
  XNNCeiling: ceil
  XNNSquareRoot: sqrt
  XNNReciprocalSquareRoot: rsqrt
  XNNNegate: neg
  XNNSquare: square
  XNNAbs: abs
  XNNLog: log
  XNNExp: exp
  XNNSin: sin
  XNNCos: cos
  XNNCopy: identity
  XNNConvert:
    switch: conversion()
    cases: { quantize: quantize, dequantize: dequantize, cast: cast }

  XNNStaticTranspose: { is: transpose, named: perm }
  XNNStaticReshape: { is: reshape, shape: newShape() }
  XNNStaticResizeBilinear2D: { is: resize, layout: NHWC, sizes: [$new_height, $new_width] }
  XNNStaticConstantPad: { is: pad, pads: [$pre_paddings, $post_paddings], value: $padding_value }
  XNNStaticSlice: { is: slice, starts: $offsets, sizes: sliceSizes() }
  XNNConcatenate2 XNNConcatenate3 XNNConcatenate4 XNNConcatenate5: { is: concat, named: axis }
