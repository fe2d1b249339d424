# What ONNX's operators mean. docs/operators.md explains the rows.

standard:
  # Layers
  Conv: &conv
    is: conv
    inputs: x weight bias
    <<: &window
      kernel: $kernel_shape
      strides: $strides
      dilations: $dilations
      padding: $auto_pad
      pads: $pads
      layout: layout()
    groups: $group
  DeformConv: { <<: *conv, inputs: x weight _ bias }
  ConvInteger:
    <<: *conv
    inputs: x weight xZeroPoint weightZeroPoint
    weightScale: scaleAfterwards()
    type: int32
  QLinearConv: &quantizedConv
    <<: *conv
    inputs: x xScale xZeroPoint weight weightScale weightZeroPoint _ _ bias
    xAxis: 1
    type: $7
  ConvTranspose: &convTranspose
    <<: *conv
    is: convTranspose
    outputPadding: $output_padding
    outputShape: $output_shape
  MatMul: matmul
  Gemm: &gemm
    is: matmul
    a: leftMatrix()
    b: rightMatrix()
    bias: $2
    <<: &transposes { transposeA: $transA, transposeB: $transB, alpha: $alpha }
    matrices: true
  MatMulInteger: &integerMatMul
    is: matmul
    inputs: a b aZeroPoint bZeroPoint
    bScale: scaleAfterwards()
    type: int32
  QLinearMatMul: { is: matmul, inputs: a aScale aZeroPoint b bScale bZeroPoint, type: $7 }
  Einsum: { is: einsum, named: equation }
  Attention:
    {
      is: attention,
      inputs: query key value mask,
      heads: $q_num_heads,
      keyValueHeads: $kv_num_heads,
    }
  RotaryEmbedding: rotary
  RNN GRU LSTM: &recurrent
    is: recurrent
    x: $0
    weights: [$1, $2]
    biases: [$3, $7]
    features: $1.shape[2]
    hidden: $hidden_size | $2.shape[2]
    directions: directions()
    results: TDNH DNH DNH
    switch: $layout
    cases: { 1: { layout: NTC, results: NTDH NDH NDH } }

  # Pooling
  AveragePool: &avgPool { is: avgPool, <<: *window, ceil: $ceil_mode }
  MaxPool: &maxPool { <<: *avgPool, is: maxPool }
  LpPool: { <<: *avgPool, is: lpPool }
  GlobalAveragePool: globalAvgPool
  GlobalMaxPool: globalMaxPool
  GlobalLpPool: globalLpPool

  # Normalization
  BatchNormalization: { is: batchNorm, named: epsilon }
  InstanceNormalization: { is: instanceNorm, named: epsilon }
  GroupNormalization: { is: groupNorm, named: epsilon, groups: $num_groups }
  LayerNormalization: { is: layerNorm, named: axis epsilon }
  RMSNormalization SimplifiedLayerNormalization: { is: rmsNorm, named: axis epsilon, type: $1 }
  Softmax: { is: softmax, axis: checkedAxis() }
  LogSoftmax: { is: logSoftmax, axis: checkedAxis() }

  # Activations
  Relu: relu
  LeakyRelu: { is: leakyRelu, named: alpha }
  PRelu: prelu
  Elu: { is: elu, named: alpha }
  Selu: selu
  Gelu: gelu
  Swish: { is: silu, named: alpha }
  Mish: mish
  Sigmoid: sigmoid
  HardSigmoid: { is: hardSigmoid, named: alpha beta }
  HardSwish: hardSwish
  Softplus: softplus
  Tanh: tanh
  Clip: { is: clip, named: min max }

  # Arithmetic
  Abs: abs
  Neg: neg
  Not: not
  Sign: sign
  Floor: floor
  Ceil: ceil
  Round: round
  Sqrt: sqrt
  Reciprocal: reciprocal
  Exp: exp
  Log: log
  Erf: erf
  Sin: sin
  Cos: cos
  Add Sum: &binary { is: add, a: $0, b: secondOperand() }
  Sub: { <<: *binary, is: sub }
  Mul: { <<: *binary, is: mul }
  Div: { <<: *binary, is: div }
  Pow: { <<: *binary, is: pow, type: $0 }
  Min: { <<: *binary, is: min }
  Max: { <<: *binary, is: max }
  Mod: { is: mod, switch: $fmod, cases: { 1: fmod } }
  Equal: { <<: *binary, is: equal }
  Less: { <<: *binary, is: less }
  LessOrEqual: lessOrEqual
  Greater: { <<: *binary, is: greater }
  GreaterOrEqual: greaterOrEqual
  And: { <<: *binary, is: and }
  Or: { <<: *binary, is: or }
  Xor: { <<: *binary, is: xor }
  Where: where
  BitShift BitwiseAnd BitwiseOr BitwiseXor Mean: broadcasting
  Acos Acosh Asin Asinh Atan Atanh Cosh Sinh Tan BitwiseNot: sameShape
  Celu Shrink Softsign ThresholdedRelu Hardmax: sameShape
  Affine ImageScaler ParametricSoftplus Scale ScaledTanh: sameShape
  LRN LpNormalization MeanVarianceNormalization: sameShape
  ReverseSequence Trilu: { is: sameShape, inputs: x }
  IsInf IsNaN: { is: sameShape, type: bool }

  # Types
  Identity MemcpyFromHost MemcpyToHost: identity
  Dropout: { is: dropout, inputs: x }
  Cast: { is: cast, type: $to }
  CastLike: { is: cast, type: $1 }
  BitCast: { is: sameShape, type: $to }
  QuantizeLinear: &quantize { is: quantize, type: $2 | outputType() | uint8 }
  DynamicQuantizeLinear: quantize
  DequantizeLinear: &dequantize
    is: dequantize
    inputs: x xScale xZeroPoint
    xAxis: $axis | 1
    blockSize: $block_size
    type: outputType() | $1

  # Reduction
  ReduceMean: &reduce
    is: reduceMean
    axes: $axes
    keepDims: $keepdims | true
    emptyMeansNone: $noop_with_empty_axes
  ReduceSum: { <<: *reduce, is: reduceSum }
  ReduceProd: { <<: *reduce, is: reduceProd }
  ReduceMax: { <<: *reduce, is: reduceMax }
  ReduceMin: { <<: *reduce, is: reduceMin }
  ReduceL2: { <<: *reduce, is: reduceL2 }
  ReduceL1 ReduceLogSum ReduceSumSquare: { <<: *reduce, is: reduce }
  ReduceLogSumExp: { <<: *reduce, is: reduceLogSumExp }
  ArgMax: { is: argMax, axis: $axis | 0, keepDims: $keepdims | true }
  ArgMin: { is: argMin, axis: $axis | 0, keepDims: $keepdims | true }
  CumSum: { is: cumSum, named: axis exclusive reverse }
  CumProd: { is: cumProd, named: axis exclusive reverse }
  TopK: { is: topK, k: $k | $1, axis: $axis }

  # Layout
  Reshape: { is: reshape, shape: $shape | $1, zeroCopies: copiesZeros() }
  Flatten: { is: toMatrix, named: axis }
  Squeeze: { is: squeeze, axes: $axes | $1 }
  Unsqueeze: &unsqueeze { is: unsqueeze, axes: $axes | $1 }
  Transpose: { is: transpose, named: perm }
  Expand: { is: expand, inputs: x shape }
  Tile: { is: tile, repeats: repeats() }
  Concat: { is: concat, axis: $axis | concatAxis() }
  Split: { is: split, axis: $axis, sizes: $split | $1, roundsUp: hasOutputCount() }
  Slice DynamicSlice:
    { is: slice, starts: $starts | $1, ends: $ends | $2, axes: $axes | $3, steps: $4 }
  Pad: &pad { is: pad, pads: $paddings | $pads | $1, value: $value | $2, axes: $3, mode: $mode }

  # Images
  Resize Upsample: { is: resize, sizes: resizedSizes(), scales: resizingScales(), axes: $axes }
  DepthToSpace: { is: depthToSpace, block: $blocksize }
  SpaceToDepth: { is: spaceToDepth, block: $blocksize }
  GridSample: gridSample
  MaxRoiPool: { is: roiPool, sizes: $pooled_shape }
  RoiAlign: { is: roiPool, sizes: [$output_height, $output_width] }

  # Indexing
  Gather: { is: gather, named: axis }
  GatherElements: { is: gatherElements, named: axis }
  GatherND: &gatherNd { is: gatherNd, batchDims: $batch_dims }
  Scatter ScatterElements ScatterND: { is: scatter, named: reduction }
  TensorScatter: { is: sameShape, inputs: x weights }
  NonZero: nonZero
  OneHot: { is: oneHot, inputs: indices depth type, axis: $axis }

  # Generators
  Constant: { is: constant, value: constant() }
  ConstantOfShape: { is: fill, shape: $0, value: $value | 0, type: fillType() }
  Range: &range { is: range, inputs: start limit delta }
  Shape: { is: shape, named: start end }
  Size: size
  EyeLike Bernoulli RandomNormalLike RandomUniformLike:
    { is: fill, shape: $0.shape, type: $dtype | $0 }
  RandomNormal RandomUniform: { is: fill, shape: $shape, type: $dtype }

  # Sequences
  SequenceConstruct: makeSequence
  SequenceEmpty: { is: makeSequence, type: $dtype | float32 }
  SequenceAt: { is: sequenceAt, inputs: sequence position }
  SequenceErase: { is: sequenceErase, inputs: sequence position }
  SequenceInsert: { is: sequenceInsert, inputs: sequence x position }
  SequenceLength: sequenceLength
  SplitToSequence: { is: splitToSequence, inputs: x sizes, axis: $axis, keepDims: $keepdims }
  ConcatFromSequence: { is: concatSequence, axis: $axis, newAxis: $new_axis }

  # Control flow
  If: { is: if, inputs: condition, then: then_branch, else: else_branch }
  Loop: { is: loop, body: body }
  Scan:
    is: scan
    body: body
    scanned: $num_scan_inputs
    axes: $scan_input_axes
    resultAxes: $scan_output_axes
    # The first version takes lengths first, and has an axis for the batch before all others.
    switch: isBatched()
    cases: { 1: { inputs: _ values, isBatched: true } }
  SequenceMap: { is: sequenceMap, body: body }

# com.microsoft
runtime:
  # Layers
  FusedConv: { <<: *conv, inputs: x weight bias residual, activation: $activation }
  NhwcConv NhwcFusedConv:
    <<: *conv
    inputs: x weight bias residual
    layout: NHWC
    activation: $activation
  QLinearConv: *quantizedConv
  ConvTransposeWithDynamicPads: { <<: *convTranspose, inputs: x weight _ bias, pads: $2 }
  FusedGemm: { <<: *gemm, activation: $activation }
  GemmFloat8: { <<: *gemm, type: $dtype }
  GemmFastGelu: { is: matmul, activation: gelu }
  FusedMatMul FusedMatMulActivation TransposeMatMul:
    { is: matmul, a: leftBatch(), b: rightBatch(), <<: *transposes, activation: $activation }
  MatMulInteger16: { is: matmul, inputs: a b, type: int32 }
  DynamicQuantizeMatMul: { is: matmul, inputs: a b bScale bZeroPoint bias }
  MatMulIntegerToFloat:
    { is: matmul, inputs: a b aScale bScale aZeroPoint bZeroPoint bias, type: $2 }
  QGemm:
    is: matmul
    inputs: a aScale aZeroPoint b bScale bZeroPoint bias
    <<: *transposes
    matrices: true
    type: $8 | float32
  MatMulNBits:
    is: linear
    inputs: x weight _ weightZeroPoint _ bias
    inFeatures: $K
    outFeatures: $N
    weightBits: $bits | 4
    weightScale: scalesInOrder()
    blockSize: $block_size
  MatMulBnb4:
    is: linear
    inputs: x weight
    inFeatures: $K
    outFeatures: $N
    weightBits: 4
    switch: $transB
    cases: { 0: { inFeatures: $N, outFeatures: $K } }
  MultiHeadAttention DecoderMaskedMultiHeadAttention:
    { is: attention, inputs: query key value, weights: $bias, heads: $num_heads }
  GroupQueryAttention SparseAttention:
    { is: attention, inputs: query key value, heads: $num_heads, keyValueHeads: $kv_num_heads }
  Attention DecoderMaskedSelfAttention:
    { is: attention, query: $0, weights: [$1, $2], heads: $num_heads }
  QAttention:
    is: attention
    query: $0
    weights: [$1, $2]
    weightsScale: $4
    weightsZeroPoint: $7
    weightsAxis: -1
    heads: $num_heads
  RotaryEmbedding: rotary
  MoE:
    { is: mixtureOfExperts, inputs: x router, weights: [$2, $4, $6], biases: [$3, $5, $7], k: $k }
  QMoE:
    is: mixtureOfExperts
    inputs: x router
    weights: [$2, $5, $8]
    weightsBits: $expert_weight_bits | 4
    biases: [$4, $7, $10]
    k: $k
  DynamicQuantizeLSTM:
    <<: *recurrent
    weightLayout: IO
    features: $1.shape[1]
    hidden: $hidden_size | $2.shape[1]
    weightsScale: [$8, $10]
    weightsZeroPoint: [$9, $11]

  # Pooling
  MaxpoolWithMask: *maxPool
  NhwcMaxPool: { <<: *maxPool, layout: NHWC }
  QLinearAveragePool: *avgPool
  QLinearGlobalAveragePool: { is: globalAvgPool, layout: layout() }

  # Normalization
  GroupNorm: { is: groupNorm, named: groups epsilon }
  SkipGroupNorm: sameShape
  SkipLayerNormalization:
    { is: layerNorm, inputs: x residual scale bias residualBias, epsilon: $epsilon }
  SkipSimplifiedLayerNormalization:
    { is: rmsNorm, inputs: x residual scale residualBias, epsilon: $epsilon }
  QEmbedLayerNormalization:
    is: sameShape
    x: $0
    weights: [$2, $3, $4, $5, $6]
    weightsScale: [$8, $9, $10, $11, $12]
    weightsZeroPoint: [$13, $14, $15, $16, $17]
  QLinearSoftmax: softmax
  BiasSoftmax: sameShape

  # Elementwise
  Gelu BiasGelu FastGelu: gelu
  QuickGelu: { is: quickGelu, named: alpha }
  QLinearSigmoid: { is: sigmoid, inputs: x }
  QLinearLeakyRelu: { is: leakyRelu, inputs: x, alpha: $alpha }
  QLinearAdd: { is: add, inputs: a aScale aZeroPoint b bScale bZeroPoint }
  QLinearMul: { is: mul, inputs: a aScale aZeroPoint b bScale bZeroPoint }
  MulInteger: { is: mul, inputs: a aZeroPoint b bZeroPoint, type: int32 }
  QLinearWhere: { is: where, inputs: condition a aScale aZeroPoint b bScale bZeroPoint }
  ComplexMul ComplexMulConj: broadcasting
  BiasAdd SampleOp Inverse: sameShape
  BiasDropout: { is: dropout, inputs: x bias residual }
  Trilu: { is: sameShape, inputs: x }
  QuantizeLinear: *quantize
  DequantizeLinear: *dequantize

  # Others
  QLinearReduceMean: *reduce
  ReduceSumInteger: { <<: *reduce, is: reduce, type: widerInteger() }
  QLinearConcat:
    is: concat
    values: concatenated()
    valuesScale: concatenatedScales()
    valuesZeroPoint: concatenatedZeroPoints()
    axis: $axis
    type: $1
  GatherBlockQuantized:
    is: gather
    inputs: x indices xScale xZeroPoint
    axis: $gather_axis
    xAxis: $quantize_axis | 1
    xBits: $bits | 4
    blockSize: $block_size | 128
    type: $2
  TorchEmbedding: gather
  GatherND: *gatherNd
  ExpandDims: *unsqueeze
  Pad: *pad
  Range: *range
  GridSample: gridSample
  CropAndResize: { is: roiPool, sizes: $3 }

  # Training
  ConcatTraining: { is: concat, named: axis }
  SplitTraining: { is: split, inputs: x, sizes: $1, named: axis }
  SoftmaxGrad SoftmaxGrad_13 LogSoftmaxGrad LogSoftmaxGrad_13 DropoutGrad:
    { is: sameShape, inputs: x }
  GeluGrad FastGeluGrad QuickGeluGrad BiasGeluGrad_dX BiasFastGeluGrad_dX:
    { is: sameShape, inputs: x }
  ReluGrad SigmoidGrad TanhGrad: { is: sameShape, inputs: x }

# com.microsoft.nchwc
blocked:
  Conv: { <<: *conv, inputs: x weight bias residual, activation: $activation, isBlocked: true }
  AveragePool: *avgPool
  MaxPool: *maxPool
  GlobalAveragePool: globalAvgPool
  GlobalMaxPool: globalMaxPool
  Upsample: { is: resize, named: scales }

# org.pytorch.aten
aten:
  ATen: { switch: $operator, cases: { embedding: { is: gather, inputs: x indices } } }
