# What MindSpore's primitives mean. docs/operators.md explains the rows. Releases from 2.3 on pass
# many former attributes as inputs, so a setting is often `$name | $position`.
# Python's overloaded functions, such as `add` and `getitem`, take tuples too, and have no rows.

# Layers
Conv2D Conv3D Conv2DFusion: &conv
  is: conv
  inputs: x weight bias
  layout: layout()
  weightLayout: filterLayout()
  strides: strides()
  dilations: dilations()
  padding: padding()
  padPairs: $pad_list | $pad
  groups: $group | $groups
  activation: activation()
DepthwiseConv2dNative: { <<: *conv, weightLayout: MIHW }
Conv2DTranspose Conv2DBackpropInput: &convTranspose
  <<: *conv
  is: convTranspose
  inputs: x weight outputShape
  weightLayout: transposedLayout()
Conv3DTranspose: { <<: *convTranspose, inputs: x weight bias, outputPadding: $output_padding }
Conv1DExt Conv2DExt Conv3DExt:
  { is: conv, inputs: x weight bias strides pads dilations groups, layout: anyBatch() }
Conv1DPadding Conv2DPadding Conv3DPadding:
  {
    is: conv,
    inputs: x weight bias strides _ dilations groups,
    layout: anyBatch(),
    padding: paddingInput(),
  }
ConvTranspose2D:
  { is: convTranspose, inputs: x weight bias strides pads outputPadding groups dilations }
Convolution:
  switch: $6
  cases:
    0: { is: conv, inputs: x weight bias strides pads dilations _ _ groups }
    1: { is: convTranspose, inputs: x weight bias strides pads dilations _ outputPadding groups }
MatMul BatchMatMul:
  &matmul { is: matmul, inputs: a b, transposeA: $transpose_a, transposeB: $transpose_b }
MatMulFusion: { <<: *matmul, inputs: a b bias, activation: activation() }
MatMulExt BatchMatMulExt Mm Mv Dot: { is: matmul, inputs: a b }
Addmm Baddbmm: { is: matmul, inputs: bias a b _ alpha }
QuantBatchMatmul:
  {
    is: matmul,
    inputs: a b _ _ bias,
    transposeA: $transpose_x1 | $6,
    transposeB: $transpose_x2 | $7,
  }
WeightQuantBatchMatmul:
  {
    is: matmul,
    inputs: a b _ _ _ _ bias,
    transposeA: $transpose_x | $7,
    transposeB: $transpose_weight | $8,
  }
Dense: { is: linear, switch: hasVectorWeight(), cases: { 1: matmul } }
FullConnection:
  {
    is: linear,
    activation: activation(),
    switch: $use_axis | 0,
    cases: { 0: { asRows: true }, 1: { axis: $axis } },
  }
Einsum: { is: einsum, named: equation }
Embedding: { is: gather, inputs: indices x }
EmbeddingLookup: gather
LSTM CudnnLSTM: &recurrent
  is: recurrent
  x: $0
  weights: $3
  hidden: $hidden_size
  layers: $num_layers
  directions: directions()
  results: TNW SNH SNH
  asSequence: true
GRUV2 CudnnGRU: { <<: *recurrent, weights: $2, results: TNW SNH }
DynamicRNN:
  {
    is: recurrent,
    x: $0,
    weights: $1,
    biases: $2,
    hidden: '$4.shape[-1]',
    results: TNH TNH TNH,
    asSequence: true,
  }
DynamicGRUV2:
  {
    is: recurrent,
    x: $0,
    weights: [$1, $2],
    biases: [$3, $4],
    hidden: '$2.shape[0]',
    results: TNH TNH,
    asSequence: true,
  }
FlashAttentionScore:
  { is: attention, inputs: query key value _ _ _ mask, heads: $head_num | $10, keyAxis: keyAxis() }
PromptFlashAttention:
  { is: attention, inputs: query key value mask, heads: $num_heads | $12, keyAxis: keyAxis() }
RotaryPositionEmbedding: rotary

# Activations
ReLU ReLUV3: { is: relu, x: $0 }
ReLU6: { is: relu6, x: $0 }
LeakyReLU LeakyReLUExt LeakyRelu: { is: leakyRelu, x: $0, alpha: $negative_slope }
Elu EluExt: { is: elu, x: $0, named: alpha }
SeLU SeLUExt: { is: selu, x: $0 }
GeLU Gelu GeluExt: { is: gelu, x: $0 }
FastGeLU FastGelu: { is: quickGelu, x: $0 }
SiLU Swish: { is: silu, x: $0 }
Mish MishExt: { is: mish, x: $0 }
Sigmoid: { is: sigmoid, x: $0 }
HSigmoid: { is: hardSigmoid, x: $0 }
HSwish: { is: hardSwish, x: $0 }
Softplus SoftplusExt: { is: softplus, x: $0 }
Tanh: { is: tanh, x: $0 }
PReLU PReLUFusion: prelu
Activation:
  is: sameShape
  x: $0
  switch: activation()
  cases:
    {
      relu: relu,
      relu6: relu6,
      sigmoid: sigmoid,
      elu: elu,
      leakyRelu: leakyRelu,
      softplus: softplus,
      tanh: tanh,
      selu: selu,
      hardSwish: hardSwish,
      hardSigmoid: hardSigmoid,
      silu: silu,
      gelu: gelu,
      quickGelu: quickGelu,
    }
Hardtanh ClipByValue ClampScalar ClampTensor: { is: clip, inputs: x min max }
Softmax: { is: softmax, named: axis }
LogSoftmax LogSoftmaxExt: { is: logSoftmax, named: axis }
Dropout DropoutExt Dropout2D Dropout3D: { is: dropout, x: $0, asSequence: true }
DropoutDoMask DropoutDoMaskExt: { is: dropout, x: $0 }

# Normalization
BatchNorm FusedBatchNormEx SyncBatchNorm:
  { is: batchNorm, layout: layout(), named: epsilon, asSequence: true }
BatchNormExt: { is: batchNorm, epsilon: $7, asSequence: true }
FusedBatchNorm BNInfer: { is: batchNorm, layout: layout(), named: epsilon }
LayerNorm LayerNormV3 LayerNormFusion:
  { is: layerNorm, inputs: x scale bias, axis: $begin_norm_axis, named: epsilon, asSequence: true }
LayerNormExt:
  { is: layerNorm, inputs: x _ scale bias epsilon, axis: normalizedAxis(), asSequence: true }
AddLayerNormV2: { is: layerNorm, inputs: x residual scale bias epsilon, asSequence: true }
RmsNorm: { is: rmsNorm, inputs: x scale, named: epsilon, asSequence: true }
AddRmsNorm: { is: rmsNorm, inputs: x residual scale, epsilon: $epsilon | $3, asSequence: true }
GroupNorm: { is: groupNorm, inputs: x groups scale bias epsilon, asSequence: true }
InstanceNorm: { is: instanceNorm, named: epsilon, asSequence: true }
ScaleFusion: sameShape

# Pooling
MaxPool MaxPool3D MaxPoolFusion:
  layout: layout()
  switch: $global | 0
  cases:
    0: &pool
      is: maxPool
      kernel: kernel()
      strides: strides()
      padding: padding()
      padPairs: $pad_list | $pad
      ceil: $ceil_mode | $round_mode
    1: globalMaxPool
AvgPool AvgPool3D AvgPoolFusion:
  layout: layout()
  switch: $global | 0
  cases: { 0: { <<: *pool, is: avgPool }, 1: globalAvgPool }
AvgPool1D AvgPool2D AvgPool3DExt:
  { is: avgPool, inputs: x kernel _ pads ceil, strides: $2 | $1, layout: anyBatch() }
MaxPoolWithArgmaxV2 MaxPoolWithIndices MaxPoolWithMask:
  is: maxPool
  layout: NCHW
  kernel: kernel()
  strides: strides()
  pads: indexedPads()
  dilations: indexedDilations()
  ceil: $ceil_mode | $5
  asSequence: true
AdaptiveAvgPool1D AdaptiveAvgPool2D AdaptiveAvgPool2DExt AdaptiveAvgPool3D AdaptiveAvgPool3DExt:
  { is: adaptiveAvgPool, layout: anyBatch(), sizes: adaptiveSizes() }
AdaptiveMaxPool1D AdaptiveMaxPool2D:
  { is: adaptiveMaxPool, layout: anyBatch(), sizes: adaptiveSizes(), asSequence: true }

# Images
? ResizeNearestNeighbor ResizeNearestNeighborV2 ResizeBilinear ResizeBilinearV2 ResizeBicubic
  ResizeLinear1D
: { is: resize, layout: layout(), sizes: $size | $1 }
? >-
  UpsampleNearest1D UpsampleNearest2D UpsampleNearest3D UpsampleLinear1D UpsampleBilinear2D
  UpsampleBicubic2D UpsampleTrilinear3D
: { is: resize, layout: NCHW, sizes: $output_size | $1, scales: $scales | $2 }
DepthToSpace: { is: depthToSpace, layout: layout(), block: $block_size }
SpaceToDepth: { is: spaceToDepth, layout: layout(), block: $block_size }
PixelShuffle: { is: depthToSpace, layout: ...CHW, block: $upscale_factor | $1 }
GridSampler2D GridSampler3D: gridSample
ROIAlign: { is: roiPool, sizes: [$pooled_height, $pooled_width] }

# Arithmetic
Add TensorAdd AddV2 AddFusion ScalarAdd scalar_add: { is: add, activation: activation() }
Sub SubFusion ScalarSub scalar_sub: { is: sub, activation: activation() }
# The second operand is multiplied by the third first.
AddExt AddScalar: { inputs: a b, switch: $2 | 1, cases: { 1: add } }
SubExt SubScalar: { inputs: a b, switch: $2 | 1, cases: { 1: sub } }
AddN: { is: broadcasting, values: $0 }
BiasAdd: { is: add, a: $0, b: channelBias() }
Mul MulFusion ScalarMul scalar_mul: { is: mul, activation: activation() }
Muls: { is: mul, a: $0, b: $1 | $value }
Div Divs RealDiv DivFusion DivNoNan TruncateDiv ScalarDiv scalar_div: div
FloorDiv FloorDivScalar ScalarFloorDiv scalar_floordiv: floorDiv
FloorMod ScalarMod scalar_mod RemainderTensorTensor RemainderTensorScalar: mod
Mod TruncateMod FmodTensor FmodScalar: fmod
Pow PowFusion PowTensorScalar PowScalarTensor ScalarPow: pow
Maximum ScalarMax: max
Minimum ScalarMin: min
SquaredDifference: squaredDifference
Equal ScalarEq scalar_eq: equal
NotEqual NeScalar: notEqual
Less ScalarLt scalar_lt: less
LessEqual ScalarLe scalar_le: lessOrEqual
Greater ScalarGt scalar_gt: greater
GreaterEqual GreaterEqualScalar ScalarGe scalar_ge: greaterOrEqual
LogicalAnd: and
LogicalOr: or
LogicalXor: xor
LogicalNot BoolNot bool_not: not
Neg ScalarUsub: neg
Abs: abs
Sign: sign
Exp: exp
Log: log
Sqrt: sqrt
Rsqrt: rsqrt
Square: square
Reciprocal Inv: reciprocal
Floor: floor
Ceil: ceil
Rint: round
Round: { is: sameShape, x: $0, switch: $1 | 0, cases: { 0: round } }
Sin: sin
Cos: cos
Erf: erf
Select SelectV2: where
MaskedFill: { is: where, inputs: b condition a }
BitwiseAnd BitwiseOr BitwiseXor Atan2 Xlogy DivMod IsClose: { is: broadcasting, values: [$0, $1] }
Lerp Addcmul Addcdiv: { is: broadcasting, values: [$0, $1, $2] }
? >-
  Log1p Log2 Log10 Expm1 Erfc Tan Asin ACos Atan Sinh Cosh Asinh Acosh Atanh Trunc IsFinite IsInf
  IsNan Softsign CeLU HShrink SoftShrink Threshold LRN L2Normalize ChannelShuffle ReverseV2 Roll
  Tril TrilExt Triu NanToNum ZerosLike OnesLike ZerosLikeExt OnesLikeExt FullLike AllReduce
: { is: sameShape, x: $0 }
Assign AssignAdd AssignSub: { is: sameShape, x: $0, weights: $1 }
CumSum: { is: cumSum, named: axis exclusive reverse }
CumsumExt: { is: cumSum, inputs: x axis }
CumProd: { is: cumProd, axis: $1, exclusive: $exclusive | $2, reverse: $reverse | $3 }

# Reduction
ReduceMean MeanExt: &reduce { is: reduceMean, axes: $axis | $1, keepDims: $keep_dims | $2 }
ReduceSum: { <<: *reduce, is: reduceSum, emptyMeansNone: $skip_mode }
SumExt: { <<: *reduce, is: reduceSum }
ReduceMax: { <<: *reduce, is: reduceMax }
ReduceMin: { <<: *reduce, is: reduceMin }
ReduceProd ProdExt: { <<: *reduce, is: reduceProd }
ReduceAny ReduceAll LpNorm: { <<: *reduce, is: reduce }
LogSumExp: { <<: *reduce, is: reduceLogSumExp }
Norm LinalgVectorNorm LpNormV2: { is: reduce, inputs: x _ axes keepDims }
Std Var: { is: reduce, inputs: x axes _ keepDims }
Max: reduceMax
Min: reduceMin
Argmax: { is: argMax, named: axis }
Argmin: { is: argMin, named: axis }
ArgMaxExt ArgMaxWithValue MaxDim: { is: argMax, axis: $axis | $1, keepDims: $keep_dims | $2 }
ArgMinExt ArgMinWithValue MinDim: { is: argMin, axis: $axis | $1, keepDims: $keep_dims | $2 }
TopK: { is: topK, named: k, asSequence: true }
TopkExt: { is: topK, inputs: x k axis, asSequence: true }
Sort SortExt: { is: topK, axis: $axis | $1, asSequence: true }

# Layout
? >-
  Load Depend Identity identity TensorMove Contiguous Clone StopGradient stop_gradient TupleToList
  ListToTuple
: identity
Cast ScalarCast ScalarToTensor TypeAs: cast
Reshape View: { is: reshape, shape: $1 | $shape }
ViewAs: { is: reshape, shape: $1.shape }
BroadcastTo BroadcastToView DynamicBroadcastTo: { is: expand, shape: $1 | $shape }
ExpandAs: { is: expand, shape: $1.shape }
Transpose TransposeView: { is: transpose, perm: $1 | $perm }
TransposeExt TransposeExtView: { is: transpose, swap: [$1, $2] }
Flatten: toMatrix
FlattenExt: { is: flatten, inputs: x start end }
Squeeze: { is: squeeze, axes: $axis, lenient: true }
ExpandDims ExpandDimsView Unsqueeze: { is: unsqueeze, axes: $axis | $1 }
Concat: { is: concat, values: tensors(), axis: $axis | 0 }
Stack StackExt Pack: { is: stack, values: tensors(), axis: $axis | $dim }
Unstack Unpack UnstackExt UnstackExtView: { is: unstack, axis: $axis | $1, asSequence: true }
Split: { is: split, named: axis, count: $output_num, sizes: $size_splits, asSequence: true }
SplitV: { is: split, axis: $split_dim, sizes: $size_splits, asSequence: true }
SplitWithSize SplitWithSizeView: { is: split, inputs: x sizes axis, asSequence: true }
SplitTensor SplitTensorView: { is: split, inputs: x chunk axis, asSequence: true }
Chunk ChunkView: { is: split, inputs: x count axis, roundsUp: true, asSequence: true }
Tile TileFusion Repeat: { is: tile, repeats: $1 | $multiples, padsRank: true }
Pad MirrorPad PadFusion: { is: pad, padPairs: $paddings, named: mode }
PadV3:
  value: $2
  named: mode
  lastAxes: true
  switch: $paddings_contiguous | 1
  cases: { 1: { is: pad, padPairs: reversedPads() } }
ConstantPadND: { is: pad, padPairs: reversedPads(), lastAxes: true, value: $2 }
ReflectionPad1D ReflectionPad2D ReflectionPad3D:
  { is: pad, padPairs: reversedPads(), lastAxes: true, mode: reflect }
ReplicationPad1D ReplicationPad2D ReplicationPad3D:
  { is: pad, padPairs: reversedPads(), lastAxes: true, mode: edge }
Slice: { is: slice, starts: $begin, sizes: $size }
SliceFusion: { is: slice, starts: $begin, sizes: $size, named: axes }
SliceExt SliceExtView: { is: slice, inputs: x axes starts ends steps }
Narrow NarrowView: { is: slice, inputs: x axes starts sizes }
SelectExt SelectExtView: { is: gather, inputs: x axis indices }
StridedSlice StridedSliceV2:
  is: stridedSlice
  starts: $begin
  ends: $end
  steps: $strides
  startMask: $begin_mask
  endMask: $end_mask
  shrinkMask: $shrink_axis_mask
  newAxisMask: $new_axis_mask
  ellipsisMask: $ellipsis_mask

# Tuples. A constant one of numbers, and a shape, are known as a tensor of one axis.
MakeTuple make_tuple RealMakeTuple MakeList make_list: makeSequence
TupleGetItem tuple_getitem RealTupleGetItem ListGetItem list_getitem:
  { is: sequenceAt, inputs: sequence position }

# Indexing
Gather GatherV2 SparseGatherV2: { is: gather, named: axis, batchDims: $batch_dims }
IndexSelect: { is: gather, inputs: x axis indices }
GatherNd: gatherNd
GatherD: { is: gatherElements, inputs: x axis indices }
ScatterUpdate ScatterNdUpdate TensorScatterUpdate: scatter
ScatterAdd TensorScatterAdd: { is: scatter, reduction: add }
TensorScatterElements: { is: scatter, reduction: $reduction | $reduce | $4 }
NonZero: { is: nonZero, byRow: true }
OneHot OneHotExt: { is: oneHot, depth: classes(), named: axis }

# Generators
Shape TensorShape DynamicShape: shape
Size: size
Rank: rank
FillV2 FillScalar FillTensor: { is: fill, inputs: shape value }
Ones: { is: fill, shape: $0, value: 1 }
Zeros: { is: fill, shape: $0, value: 0 }
ConstantOfShape StandardNormal UniformReal UniformInt: { is: fill, shape: $0 }
ScatterNd: { is: fill, shape: $2 | $shape }
Eye: { is: fill, shape: [$0, $1] }
LinSpace LinSpaceExt: { is: fill, shape: steps() }
Range Arange: { is: range, inputs: start limit delta }

# Quantization
Quant AscendQuant QuantV2: quantize
Dequant AscendDequant AntiQuant: dequantize
QuantDTypeCast: cast
FakeQuantPerLayer FakeQuantPerChannel FakeQuantWithMinMaxVars: fakeQuantize

# Control
call: call
function: function
