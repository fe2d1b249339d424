# What TensorFlow's operators mean. docs/operators.md explains the rows.

# Layers
Conv2D: &conv
  is: conv
  inputs: x weight
  weightLayout: HWIO
  <<: &window
    layout: layout()
    strides: $strides
    dilations: $dilations
    padding: $padding
    padPairs: $explicit_paddings
Conv3D: { <<: *conv, weightLayout: DHWIO }
Conv: { <<: *conv, layout: channelOrder(), groups: $groups }
DepthwiseConv2dNative: &depthwise { <<: *conv, weightLayout: HWIM, groups: '$1.shape[2]' }
_FusedConv2D:
  <<: [&fused { bias: fusedBias(), activation: fusedActivation() }, *conv]
  residual: fusedResidual()
  weightLayout: $filter_format | HWIO
_FusedDepthwiseConv2dNative: { <<: [*fused, *depthwise] }
FusedPadConv2D: { <<: *conv, inputs: _ _ weight, x: paddedImages() }
FusedResizeAndPadConv2D: { <<: *conv, inputs: _ _ _ weight, x: resizedImages() }
Conv2DBackpropInput: &convTranspose
  is: convTranspose
  inputs: outputShape weight x
  weightLayout: HWOI
  groups: transposedGroups()
  <<: *window
Conv3DBackpropInputV2: { <<: *convTranspose, weightLayout: DHWOI }
MatMul SparseMatMul:
  &matmul {
    is: matmul,
    inputs: a b,
    transposeA: $transpose_a,
    transposeB: $transpose_b,
    matrices: true,
  }
_FusedMatMul: { <<: [*fused, *matmul] }
BatchMatMul BatchMatMulV2 BatchMatMulV3:
  { is: matmul, inputs: a b, transposeA: $adj_x, transposeB: $adj_y }
Einsum: { is: einsum, named: equation }
LSTMBlockCell:
  is: recurrent
  x: $0
  weights: $3
  biases: $4...
  hidden: $1.shape[1]
  layout: NC
  results: NH NH NH NH NH NH NH
BlockLSTM BlockLSTMV2:
  is: recurrent
  x: $1
  weights: $4
  biases: $5...
  hidden: $2.shape[1]
  results: TNH TNH TNH TNH TNH TNH TNH
GRUBlockCell:
  is: recurrent
  x: $0
  weights: [$2, $3]
  biases: $4...
  hidden: $1.shape[1]
  layout: NC
  results: NH NH NH NH

# Pooling
AvgPool AvgPool3D: &avgPool { is: avgPool, <<: *window, kernel: poolingWindow() }
MaxPool MaxPool3D MaxPoolV2 MaxPoolWithArgmax: &maxPool { <<: *avgPool, is: maxPool }

# Normalization
FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3:
  { is: batchNorm, layout: layout(), named: epsilon }
BatchNormWithGlobalNormalization:
  { is: batchNorm, inputs: x mean variance bias scale, layout: NHWC, epsilon: $variance_epsilon }
Softmax: { is: softmax, axis: -1 }
LogSoftmax: { is: logSoftmax, axis: -1 }

# Activations
Relu: relu
Relu6: relu6
LeakyRelu: { is: leakyRelu, named: alpha }
Elu: elu
Selu: selu
Sigmoid: sigmoid
Softplus: softplus
Tanh: tanh
ClipByValue: { is: clip, inputs: x min max }

# Arithmetic
Abs: abs
Neg: neg
LogicalNot: not
Sign: sign
Floor: floor
Ceil: ceil
Round Rint: round
Sqrt: sqrt
Rsqrt: rsqrt
Square: square
Reciprocal Inv: reciprocal
Exp: exp
Log: log
Erf: erf
Sin: sin
Cos: cos
Add AddV2 BiasAddV1: add
AddN: { is: add, a: $0, b: $1... }
BiasAdd: { is: add, a: $0, b: alignedBias() }
Sub: sub
Mul: mul
Div RealDiv TruncateDiv: div
FloorDiv: floorDiv
FloorMod: mod
Mod TruncateMod: fmod
Pow: pow
Minimum: min
Maximum: max
SquaredDifference: squaredDifference
Equal: equal
NotEqual: notEqual
Less: less
LessEqual: lessOrEqual
Greater: greater
GreaterEqual: greaterOrEqual
LogicalAnd: and
LogicalOr: or
Select: { is: where, condition: alignedCondition(), a: $1, b: $2 }
SelectV2: where
Atan2 Complex DivNoNan MulNoNan Xdivy Xlogy StringJoin: broadcasting
BitwiseAnd BitwiseOr BitwiseXor LeftShift RightShift: broadcasting
Acos Acosh Asin Asinh Atan Atanh Cosh Sinh Tan Erfc Expm1 Log1p Softsign LRN: sameShape
ComplexAbs Real Imag FFT FFT2D IFFT IFFT2D Invert InvertPermutation IsFinite IsInf IsNan: sameShape
Angle Conj Digamma Erfinv Lgamma MatrixSetDiagV3: sameShape
AsString Bucketize StaticRegexFullMatch StaticRegexReplace StringLower: sameShape
StringToHashBucketFast StringToNumber: sameShape
AdjustContrastv2 AdjustHue AdjustSaturation HSVToRGB RGBToHSV: { is: sameShape, inputs: x }
MatrixBandPart RandomShuffle Reverse ReverseSequence ReverseV2 Roll: { is: sameShape, inputs: x }

# Types
Identity RefIdentity Snapshot StopGradient PreventGradient CheckNumerics EnsureShape Print: identity
PlaceholderWithDefault ReadVariableOp: identity
Cast: cast

# Quantization. Each operand's codes come with the least and the greatest number that they stand for.
QuantizeV2 Requantize QuantizeDownAndShrinkRange: quantize
Dequantize: { is: dequantize, xScale: firstScale(), xZeroPoint: firstZeroPoint(), xAxis: $axis }
FakeQuantWithMinMaxArgs FakeQuantWithMinMaxVars FakeQuantWithMinMaxVarsPerChannel: fakeQuantize
QuantizeAndDequantizeV2 QuantizeAndDequantizeV3 QuantizeAndDequantizeV4: fakeQuantize
QuantizedConv2D: { <<: *conv, weightScale: secondScale(), weightZeroPoint: secondZeroPoint() }
QuantizedMatMul:
  <<:
    - *matmul
    - &ranges
      aScale: firstScale()
      aZeroPoint: firstZeroPoint()
      bScale: secondScale()
      bZeroPoint: secondZeroPoint()
QuantizedAdd QuantizedBiasAdd: { is: add, <<: *ranges }
QuantizedMul: { is: mul, <<: *ranges }
QuantizedAvgPool: *avgPool
QuantizedMaxPool: *maxPool
QuantizedRelu: { is: relu, inputs: x }
QuantizedRelu6: { is: relu6, inputs: x }
QuantizedReshape: &reshape { is: reshape, inputs: x shape }
QuantizedConcat: { is: concat, axis: $0, values: $values }

# Reduction
Mean: &reduce { is: reduceMean, inputs: x axes, keepDims: $keep_dims, emptyMeansNone: true }
Sum: { <<: *reduce, is: reduceSum }
Prod: { <<: *reduce, is: reduceProd }
Max Any: { <<: *reduce, is: reduceMax }
Min All: { <<: *reduce, is: reduceMin }
ArgMax: { is: argMax, inputs: x axis }
ArgMin: { is: argMin, inputs: x axis }
Cumsum: { is: cumSum, inputs: x axis, named: exclusive reverse }
Cumprod: { is: cumProd, inputs: x axis, named: exclusive reverse }
TopK TopKV2: { is: topK, k: $k }

# Layout
Reshape: *reshape
Squeeze: { is: squeeze, axes: $squeeze_dims }
ExpandDims: { is: unsqueeze, inputs: x axes }
Transpose ConjugateTranspose: { is: transpose, inputs: x perm }
BroadcastTo: { is: expand, inputs: x shape }
Tile: { is: tile, inputs: x repeats }
Concat: { is: concat, inputs: axis values }
ConcatV2: { is: concat, values: allButLast(), axis: last() }
Pack: { is: stack, named: axis }
Unpack: { is: unstack, named: axis }
Split: { is: split, inputs: axis x }
SplitV: { is: split, inputs: x sizes axis }
Slice: { is: slice, inputs: x starts sizes }
StridedSlice:
  is: stridedSlice
  inputs: x starts ends steps
  startMask: $begin_mask
  endMask: $end_mask
  shrinkMask: $shrink_axis_mask
  newAxisMask: $new_axis_mask
  ellipsisMask: $ellipsis_mask
Pad PadV2 MirrorPad: { is: pad, inputs: x padPairs value, named: mode }

# Images
ResizeArea ResizeBicubic ResizeBilinear ResizeNearestNeighbor QuantizedResizeBilinear:
  { is: resize, x: images(), sizes: $1, layout: NHWC }
DepthToSpace: { is: depthToSpace, layout: layout(), block: $block_size }
SpaceToDepth: { is: spaceToDepth, layout: layout(), block: $block_size }
SpaceToBatchND: { is: spaceToBatch, inputs: x block padPairs }
BatchToSpaceND: { is: batchToSpace, inputs: x block padPairs }
CropAndResize: { is: roiPool, inputs: x boxes _ sizes, layout: NHWC }

# Indexing
Gather: gather
GatherV2: { is: gather, inputs: x indices axis, batchDims: $batch_dims }
ResourceGather: { is: gather, axis: $batch_dims, batchDims: $batch_dims }
GatherNd ResourceGatherNd: gatherNd
TensorScatterUpdate: scatter
TensorScatterAdd: { is: scatter, reduction: add }
TensorScatterSub: { is: scatter, reduction: sub }
TensorScatterMax: { is: scatter, reduction: max }
TensorScatterMin: { is: scatter, reduction: min }
Where: { is: nonZero, byRow: true }
OneHot: { is: oneHot, inputs: indices depth, named: axis }

# Generators
Fill: { is: fill, inputs: shape value }
ZerosLike: { is: fill, shape: $0.shape, value: 0 }
OnesLike: { is: fill, shape: $0.shape, value: 1 }
RandomStandardNormal RandomUniform RandomUniformInt TruncatedNormal: { is: fill, inputs: shape }
StatelessRandomNormal StatelessRandomNormalV2 StatelessRandomUniform StatelessRandomUniformV2 Empty:
  { is: fill, inputs: shape }
Range: { is: range, inputs: start limit delta }
Shape VariableShape: shape
Size: size
Rank: rank

# Lists
TensorListFromTensor: splitToSequence
TensorListPushBack: sequenceInsert
TensorListLength: sequenceLength

# Control flow
PartitionedCall StatefulPartitionedCall: call
If StatelessIf: { is: if, condition: $0, values: $input, then: then_branch, else: else_branch }
Case StatelessCase: { is: case, index: $0, values: $input, branches: branchNames() }
While StatelessWhile: { is: while, values: $input, test: cond, body: body }
function: function
Switch RefSwitch: switch
Merge RefMerge: merge
Enter RefEnter Exit RefExit NextIteration RefNextIteration LoopCond: identity
