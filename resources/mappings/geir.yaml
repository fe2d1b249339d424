# What the operators of Ascend and HiAI mean. docs/operators.md explains the rows.
# A name that ends in D has as attributes what the plain one takes as inputs.

# Layers
Conv2D Conv3D Convolution Convolution3D QuantizedConvolution: &conv
  is: conv
  inputs: x weight bias
  layout: layout()
  weightLayout: filterLayout()
  strides: $strides | $stride
  dilations: $dilations | $dilation
  padding: padding()
  padPairs: $pads | $pad
  groups: groups()
  activation: activation()
Conv2DCompress DeformableConv2D: { <<: *conv, inputs: x weight _ bias }
DepthwiseConv2D DepthwiseConv2dNative ConvolutionDepthwise QuantizedConvolutionDepthwise:
  { <<: *conv, weightLayout: depthwiseLayout() }
Deconvolution Conv2DTransposeD Conv3DTransposeD: &convTranspose
  <<: *conv
  is: convTranspose
  weightLayout: transposedLayout()
  outputShape: outputShape()
  outputPadding: $output_padding
Conv2DTranspose Conv3DTranspose: { <<: *convTranspose, inputs: _ x weight bias }
Conv2DBackpropInput Conv3DBackpropInput: { <<: *convTranspose, inputs: _ weight x }
Conv2DBackpropInputD Conv3DBackpropInputD: { <<: *convTranspose, inputs: weight x }
ConvTranspose: { <<: *convTranspose, inputs: _, x: images(), weight: filter(), bias: bias() }
MatMul MatMulV2 MatMulV3 QuantizedMatMul BatchMatMul BatchMatMulV2 BatchMatMulV3:
  is: matmul
  inputs: a b bias
  transposeA: $transpose_x1 | $adj_x1 | $transpose_a
  transposeB: transposesSecond()
  # HiAI keeps the weight as a convolution's.
  switch: hasFilterWeight()
  cases: { 1: { b: flatWeight(), transposeB: true } }
GEMM Gemm GemmD: { is: matmul, transposeA: $transpose_a, transposeB: $transpose_b, alpha: $alpha }
QuantBatchMatmul QuantBatchMatmulV3:
  {
    is: matmul,
    inputs: a b,
    bias: $bias,
    transposeA: $transpose_x1 | $adj_x1,
    transposeB: transposesSecond(),
  }
WeightQuantBatchMatmulV2:
  { is: matmul, inputs: a b, bias: $6, transposeA: $transpose_x, transposeB: $transpose_weight }
FullyConnection FullConnection InnerProduct QuantizedFullyConnection:
  is: linear
  axis: $axis | 1
  activation: activation()
  switch: $transpose
  cases: { 1: { weightLayout: IO, outFeatures: '$1.shape[1]' } }
Einsum: { is: einsum, named: equation }
DynamicRNN DynamicLSTM:
  { is: recurrent, x: $0, weights: $1, biases: $2, hidden: gateSize(), results: TNH }
DynamicRNNV2:
  { is: recurrent, x: $0, weights: [$1, $2], biases: $3, hidden: gateSize(), results: TNH }
DynamicGRUV2:
  {
    is: recurrent,
    x: $0,
    weights: [$1, $2],
    biases: [$3, $4],
    hidden: '$2.shape[-2]',
    results: TNH TNH,
  }
CommonLSTM CommonGRU:
  is: recurrent
  x: $0
  weights: [$1, $2]
  biases: [$3, $7]
  hidden: $hidden_size
  directions: $1.shape[0]
  results: TDNH DNH DNH
PromptFlashAttention FlashAttentionScore:
  is: attention
  inputs: query key value
  mask: $atten_mask
  keyAxis: keyAxis()
  heads: $num_heads | $head_num
RotaryMul RotaryPositionEmbedding: rotary

# Activations
Activation:
  switch: $mode
  cases:
    sigmoid: { is: sigmoid, x: $0 }
    relu: { is: relu, x: $0 }
    tanh: { is: tanh, x: $0 }
    elu: { is: elu, x: $0, alpha: $coef }
    5: { is: leakyRelu, x: $0, alpha: $negative_slope }
    6: abs
    9: { is: softplus, x: $0 }
    10: { is: hardSigmoid, x: $0 }
    12: { is: selu, x: $0 }
    14: { is: relu6, x: $0 }
    15: { is: gelu, x: $0 }
  is: sameShape
Relu ReluV2: relu
Relu6 Relu6D: relu6
LeakyRelu: { is: leakyRelu, alpha: $negative_slope }
Elu: { is: elu, named: alpha }
Selu: selu
Gelu GeluV2: gelu
FastGelu: quickGelu
Sigmoid: sigmoid
HardSigmoid: { is: hardSigmoid, named: alpha beta }
Silu: silu
Swish: { is: quickGelu, alpha: $scale, switch: $scale | 1, cases: { 1: silu } }
HardSwish: hardSwish
Mish: mish
Tanh: tanh
Softplus SoftplusV2: softplus
PRelu: prelu
ClipByValue: { is: clip, inputs: x min max }
Softmax SoftmaxV2: { is: softmax, axis: $axes | $axis }
LogSoftmax LogSoftmaxV2: { is: logSoftmax, axis: $axes | $axis }
Dropout DropOutDoMask DropOutDoMaskV3: { is: dropout, x: $0 }

# Normalization
BatchNorm BatchNorm3D BatchNormExt2 FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 BNInfer:
  &batchNorm { is: batchNorm, layout: layout(), named: epsilon, activation: activation() }
BNInferenceD: { <<: *batchNorm, inputs: x mean variance scale bias }
# Only Ascend's has an input for the momentum.
BNInference:
  <<: *batchNorm
  inputs: x mean variance scale bias
  switch: hasMomentum()
  cases: { 1: { inputs: x mean variance _ scale bias } }
BNTrainingUpdate BNTrainingUpdateV2 BNTrainingUpdateV3 BN3DTrainingUpdate:
  { <<: *batchNorm, inputs: x _ _ scale bias mean variance }
InstanceNorm: { is: instanceNorm, layout: layout(), named: epsilon }
GroupNorm: { is: groupNorm, layout: layout(), groups: $num_groups, epsilon: $eps }
LayerNorm LayerNormV3:
  { is: layerNorm, inputs: x scale bias, axis: $begin_norm_axis, named: epsilon }
LayerNormV4: { is: layerNorm, inputs: x _ scale bias, named: epsilon }
AddLayerNorm: { is: layerNorm, inputs: x residual scale bias residualBias, named: epsilon }
RmsNorm: { is: rmsNorm, inputs: x scale, named: epsilon }
AddRmsNorm: { is: rmsNorm, inputs: x residual scale, named: epsilon }
Scale Bias Normalize InstanceNormV2 INInferV2: sameShape

# Pooling
MaxPool MaxPoolV2 MaxPoolV3 MaxPoolExt2 MaxPoolWithArgmax MaxPool3D:
  layout: layout()
  switch: $global_pooling | 0
  cases:
    0:
      &maxPool {
        is: maxPool,
        kernel: $ksize,
        named: strides,
        padding: padding(),
        padPairs: $pads,
        ceil: $ceil_mode,
      }
    1: globalMaxPool
AvgPool AvgPoolV2 AvgPoolV2D:
  layout: layout()
  switch: $global_pooling | 0
  cases: { 0: { <<: *maxPool, is: avgPool }, 1: globalAvgPool }
Pooling PoolingD:
  layout: layout()
  switch: poolingKind()
  cases:
    max: &pooling
      is: maxPool
      kernel: $window
      strides: $stride
      padding: padding()
      padPairs: $pad
      ceil: roundsUp()
      lastWindow: insideIfPadded
    average: { <<: *pooling, is: avgPool }
    global-max: globalMaxPool
    global-average: globalAvgPool
GlobalAveragePool: { is: globalAvgPool, layout: layout() }
GlobalLpPool: { is: globalLpPool, layout: layout() }
AdaptiveAvgPool2d: { is: adaptiveAvgPool, layout: layout(), sizes: $output_size }
AdaptiveMaxPool2d: { is: adaptiveMaxPool, layout: layout(), sizes: $output_size }

# Images
ResizeBilinear ResizeBilinearV2 ResizeBilinearV2D ResizeBicubic:
  &resize { is: resize, layout: layout(), sizes: $1 | $size }
ResizeNearestNeighbor ResizeNearestNeighborV2 ResizeNearestNeighborV2D: *resize
Resize: { is: resize, scales: $2, sizes: $3 }
Upsample: { is: resize, layout: layout(), scales: [$stride_h, $stride_w] }
Interp: { is: resize, layout: layout(), sizes: interpolatedSizes() }
DepthToSpace: { is: depthToSpace, layout: layout(), block: $block_size }
SpaceToDepth: { is: spaceToDepth, layout: layout(), block: $block_size }
SpaceToBatchND SpaceToBatchNDD:
  {
    block: $1 | $block_shape,
    padPairs: $2 | $paddings,
    switch: layout(),
    cases: { NHWC: spaceToBatch },
  }
BatchToSpaceND BatchToSpaceNDD:
  {
    block: $1 | $block_shape,
    padPairs: $2 | $crops,
    switch: layout(),
    cases: { NHWC: batchToSpace },
  }
GridSampler2D GridSampler3D: gridSample
ROIAlign ROIAlignV2 ROIPooling:
  { is: roiPool, layout: layout(), sizes: [$pooled_height | $pooled_h, $pooled_width | $pooled_w] }
CropAndResize: { is: roiPool, layout: layout(), sizes: $3 }

# Arithmetic
Add AddV2: { is: add, activation: activation() }
AddN AccumulateNV2: { is: add, a: $0, b: $1... }
Eltwise:
  a: $0
  b: $1...
  activation: activation()
  switch: $mode | sum
  cases: { product: mul, sum: add, max: max }
BiasAdd: { is: add, a: $0, b: channelBias() }
Sub: sub
Mul MulNoNan: mul
Div RealDiv DivNoNan TruncateDiv: div
FloorDiv: floorDiv
FloorMod: mod
Mod TruncateMod: fmod
Pow: pow
Maximum: max
Minimum: min
SquaredDifference: squaredDifference
Equal: equal
NotEqual: notEqual
Greater: greater
GreaterEqual: greaterOrEqual
Less: less
LessEqual: lessOrEqual
LogicalAnd: and
LogicalOr: or
LogicalXor: xor
LogicalNot: not
Adds: { is: affine, offset: $value }
Muls: { is: affine, factor: $value }
Abs AbsVal: abs
Neg: neg
Sign: sign
Square: square
Sqrt: sqrt
Rsqrt: rsqrt
Reciprocal Inv: reciprocal
Exp: exp
Log: log
Erf: erf
Sin: sin
Cos: cos
Floor: floor
Ceil: ceil
Round Rint: round
Axpy BitwiseAnd BitwiseOr BitwiseXor FusedMulAdd FusedMulAddN: broadcasting
AutomaticBufferFusionOp: { is: broadcasting, values: computedInputs() }
SelectV2: where
Select: { is: where, condition: leadingCondition(), a: $1, b: $2 }
MaskedFill: { is: where, inputs: b condition a }
? >-
  Power Expm1 Log1p Erfc Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh Trunc Invert IsFinite IsNan
  IsInf Celu CeluV2 FastGeluV2 Softsign Threshold LRN L2Normalize MVN MVNV2 ShuffleChannel
  ShuffleChannelV2 ReverseV2 ReverseV2D ReverseSequence Roll Tril Triu ZerosLike OnesLike
  RandomShuffle ReluGrad ReluGradV2 Relu6Grad LeakyReluGrad EluGrad GeluGrad FastGeluGrad
  SigmoidGrad TanhGrad SoftplusGrad SoftmaxGrad LogSoftmaxGrad HardSwishGrad
: { is: sameShape, x: $0 }
Assign AssignAdd AssignSub: sameShape
Cumsum CumsumD: { is: cumSum, named: axis exclusive reverse }
Cumprod CumprodD: { is: cumProd, named: axis exclusive reverse }

# Reduction
ReduceSum ReduceSumD:
  &reduce {
    is: reduceSum,
    axes: $1 | $axes,
    keepDims: $keep_dims | $keepdims,
    emptyMeansNone: emptyMeansNone(),
  }
ReduceMean ReduceMeanD: { <<: *reduce, is: reduceMean }
ReduceMax ReduceMaxD: { <<: *reduce, is: reduceMax }
ReduceMin ReduceMinD: { <<: *reduce, is: reduceMin }
ReduceProd ReduceProdD: { <<: *reduce, is: reduceProd }
ReduceL2D: { <<: *reduce, is: reduceL2 }
ReduceAll ReduceAllD ReduceAny ReduceAnyD: { <<: *reduce, is: reduce }
ReduceLogSumExp: { <<: *reduce, is: reduceLogSumExp }
SquareSumV1: { <<: *reduce, is: reduce, axes: $axis }
LpNorm: { is: reduce, named: axes, keepDims: $keepdim }
L2Loss: reduce
ArgMaxV2 ArgMaxD ArgMaxWithValue: { is: argMax, axis: $1 | $dimension, keepDims: $keep_dims }
ArgMin ArgMinD ArgMinWithValue: { is: argMin, axis: $1 | $dimension, keepDims: $keep_dims }
TopK TopKV2 TopKD: { is: topK, named: k, axis: $dim }
Sort: { is: topK, named: axis }

# Layout
? >-
  Identity Snapshot StopGradient PreventGradient TensorMove MemcpyAsync ReadVariableOp TransData
  TransDataRNN ReFormat Enter RefEnter Exit RefExit NextIteration RefNextIteration LoopCond
: identity
Cast CastT: { is: cast, type: $dst_type | $dst_dtype }
Reshape:
  {
    is: reshape,
    shape: targetShape(),
    zeroCopies: true,
    switch: $allowzero,
    cases: { 1: { zeroCopies: false } },
  }
Flatten: { is: toMatrix, named: axis }
FlattenV2: { is: flatten, start: $axis | 1, end: $end_axis }
Squeeze SqueezeV2 SqueezeV3: { is: squeeze, axes: $1 | $axis, lenient: true }
ExpandDims Unsqueeze UnsqueezeV2 UnsqueezeV3: { is: unsqueeze, axes: $1 | $axes | $axis }
Transpose TransposeD: { is: transpose, perm: $1 | $perm }
Permute: { is: transpose, perm: wholeOrder() }
BroadcastTo BroadcastToD Expand ExpandD: { is: expand, shape: $1 | $shape }
Tile TileD: { is: tile, repeats: $1 | $multiples, padsRank: true }
ConcatD ConcatV2D PhonyConcat: { is: concat, axis: $concat_dim }
Concat: { is: concat, inputs: axis values }
ConcatV2: { is: concat, values: allButLast(), axis: last() }
Pack: { is: stack, named: axis }
Unpack: { is: unstack, named: axis }
Split: { is: split, inputs: axis x }
SplitD: { is: split, axis: $split_dim }
SplitV SplitVD: { is: split, sizes: $1 | $size_splits, axis: $2 | $split_dim }
Slice SliceD: { is: slice, starts: $1 | $offsets, sizes: $2 | $size }
StridedSlice StridedSliceD:
  is: stridedSlice
  starts: $1 | $begin
  ends: $2 | $end
  steps: $3 | $strides
  startMask: $begin_mask
  endMask: $end_mask
  shrinkMask: $shrink_axis_mask
  newAxisMask: $new_axis_mask
  ellipsisMask: $ellipsis_mask
StridedSliceV2 StridedSliceV3: { is: slice, inputs: x starts ends axes steps }
Pad PadV2 MirrorPad: { is: pad, inputs: x padPairs value, named: mode }
PadD PadV2D: { is: pad, inputs: x value, padPairs: $paddings }
PadV3 PadV3D:
  value: $constant_values
  named: mode
  switch: $paddings_contiguous | 1
  cases: { 0: { is: pad, pads: $paddings }, 1: { is: pad, padPairs: $paddings } }

# Indexing
Gather GatherV2 GatherV2D: { is: gather, axis: $2 | $axis, batchDims: $batch_dims }
GatherNd: gatherNd
GatherElements: { is: gatherElements, axis: $dim }
GatherD: { is: gatherElements, inputs: x axis indices }
ScatterElements: { is: scatter, named: reduction }
ScatterUpdate ScatterNdUpdate TensorScatterUpdate: scatter
ScatterAdd TensorScatterAdd: { is: scatter, reduction: add }
OneHot: { is: oneHot, depth: $1, named: axis }
OneHotD: { is: oneHot, named: depth axis }
Where: { is: nonZero, byRow: true }

# Generators
Shape: shape
Size: size
Rank: rank
Fill: { is: fill, inputs: shape value }
FillD: { is: fill, shape: $dims, value: $0 }
? >-
  RandomUniform RandomUniformInt StatelessRandomUniformV2 RandomStandardNormal TruncatedNormal
  StatelessRandomNormalV2 StridedSliceGrad
: { is: fill, shape: $0 }
ScatterNd ScatterNdD: { is: fill, shape: $2 | $shape }
Range: { is: range, inputs: start limit delta }

# Quantization
AscendQuant AscendQuantV2 Quantize QuantizeV2 AscendRequant: quantize
AscendDequant AscendAntiQuant AscendAntiQuantV2 Dequantize DequantizeV2: dequantize
FakeQuantWithMinMaxVars FakeQuantWithMinMaxArgs: fakeQuantize

# Control
If StatelessIf _If: if
Case StatelessCase: case
While StatelessWhile _While: while
PartitionedCall StatefulPartitionedCall GraphOp: call
Switch RefSwitch: switch
Merge RefMerge StreamMerge: merge
