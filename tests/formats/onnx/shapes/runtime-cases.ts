// Graphs that onnxruntime can run, in the notation of tests/support/shapes.ts.

const each = (names: string, sketch: (name: string) => string) =>
  names.trim().split(/\s+/).map(sketch);
const ms = (call: string) => call.replace(/^([\w, ]+ = )?/, '$1com.microsoft.');
const ml = (call: string) => call.replace(/^([\w, ]+ = )?/, '$1ai.onnx.ml.');
const X = 'x = Identity(f32[n,h,w]); s = Shape(x)';
const H = `${X}; d = Gather(s, <1>)`;
const Q = '#0.5, u8#0';
const TREE = `nodes_treeids=[0], nodes_nodeids=[0], nodes_featureids=[0], nodes_modes=["LEAF"],
  nodes_values=[0.0], nodes_truenodeids=[0], nodes_falsenodeids=[0]`;
const STEP = 'input i: int64[], c: bool[]';

/** Every size follows from the inputs' symbols, as a formula. */
export const SYMBOLIC = {
  elementwise: [
    ...each(
      `Abs Acos Acosh Asin Asinh Atan Atanh Ceil Celu Cos Cosh Elu Erf Exp Floor Gelu HardSigmoid
       HardSwish Hardmax Identity IsInf IsNaN LeakyRelu Log LogSoftmax Mish Neg Reciprocal Relu Round
       Selu Shrink Sigmoid Sign Sin Sinh Softmax Softplus Softsign Sqrt Tan Tanh ThresholdedRelu`,
      (name) => `${name}(f32[n,h])`,
    ),
    ...each(
      'Add Div Equal Greater GreaterOrEqual Less LessOrEqual Max Mean Min Mul Pow Sub Sum',
      (name) => `${name}(f32[n,1,w], f32[h,1])`,
    ),
    ...each('And Or Xor', (name) => `${name}(b[n,1], b[h])`),
    ...each('BitwiseAnd BitwiseOr BitwiseXor', (name) => `${name}(i32[n,1], i32[h])`),
    'Not(b[n])',
    'BitwiseNot(i32[n])',
    'BitShift(u8[n,1], u8[h], direction="LEFT")',
    'Mod(f32[n,1], f32[h], fmod=1)',
    'Pow(f32[n], #2)',
    'Sum(f32[n,1,1], f32[h,1], f32[w])',
    'Add(f32[one], f32[h])',
    'PRelu(f32[n,3,h], f32[3,1])',
    'Where(b[n,1,1], f32[h,1], f32[w])',
    'Clip(f32[n,h], _, #6.0)',
    '@10 Clip(f32[n,h], min=0.0)',
    'Cast(f32[n], to=6)',
    'CastLike(f32[n], i64[h])',
    'y, mask = Dropout(f32[n,h])',
    ...each('Gelu FastGelu QuickGelu', (name) => ms(`${name}(f32[n,h,8])`)),
    ms('BiasGelu(f32[n,h,8], f32[8])'),
  ],

  generators: [
    'Constant(value_ints=[1, 2, 3])',
    'Constant(value_float=1.5)',
    `${X}; y = ConstantOfShape(s, value=int32[1] = [7])`,
    'ConstantOfShape(<>)',
    `${X}; d = Gather(s, #1); y = Range(#2, d, #3); z = Range(d, #0, #-2)`,
    'Range(#0.0, #1.0, #0.25)',
    'Range(#5, #2, #1)',
    's = Shape(f32[n,h,w,2], start=1, end=-1); y = ConstantOfShape(s)',
    's = Shape(f32[n,h,w], start=-9, end=9); y = ConstantOfShape(s)',
    'c = Size(f32[n,h]); y = Range(#0, c, #1)',
    'OneHot(i64[n,h], #5, <0.0,1.0>, axis=1)',
    'EyeLike(f32[n,h], dtype=7)',
    '@21 RandomNormal(shape=[2, 3])',
    '@21 RandomUniform(shape=[2, 3], dtype=11)',
    ...each('Bernoulli RandomNormalLike RandomUniformLike', (name) => `@21 ${name}(f32[n,h])`),
    '@21 Multinomial(f32[n,h], sample_size=4)',
  ],

  layout: [
    'Reshape(f32[n,h,w], <0,-1>)',
    'Reshape(f32[n,h,12], <-1,0,3,4>)',
    'Reshape(f32[n,h,12], <-1,4>)',
    'Reshape(f32[0,4], <4,0>, allowzero=1)',
    'Reshape(f32[1,1], <>)',
    ...[0, 1, 3, -1].map((axis) => `Flatten(f32[n,h,w], axis=${axis})`),
    'Squeeze(f32[n,1,h,1], <1,-1>)',
    'Squeeze(f32[1,3,1])',
    '@11 Squeeze(f32[n,1,h], axes=[-2])',
    'Unsqueeze(f32[n,h], <-1,0>)',
    '@11 Unsqueeze(f32[n,h], axes=[3, 1])',
    'Transpose(f32[n,h,w])',
    'Transpose(f32[n,h,w], perm=[1, 2, 0])',
    'Expand(f32[h,1], <2,1,3>)',
    'Tile(f32[n,h], <2,3>)',
    ms('ExpandDims(f32[n,h], i32#-1)'),
  ],

  joining: [
    'Concat(f32[n,h], f32[n,w], f32[n,2], axis=-1)',
    'a, c = Split(f32[n,5], <2,3>, axis=1)',
    'a, c, d = Split(f32[n,h], axis=1, num_outputs=3)',
    '@13 a, c = Split(f32[n,8], axis=-1)',
    '@11 a, c = Split(f32[5,n], split=[1, 4])',
    ms(`QLinearConcat(${Q}, u8[n,h], ${Q}, u8[n,w], ${Q}, axis=1)`),
  ],

  slicing: [
    ...[
      [1, '9223372036854775807', 1],
      [0, -1, 1],
      [-3, 2147483647, 1],
      [2, 15, 3],
      [-15, -2, 2],
      [20, 30, 1],
      [-1, '-9223372036854775808', -1],
      [15, 2, -4],
      [-100, -200, -1],
      [100, -15, -2],
    ].map(([start, end, step]) => `Slice(f32[n,h], <${start}>, <${end}>, <-1>, <${step}>)`),
    'Slice(f32[n,h,w], <0,1>, <1,4>)',
    '@9 Slice(f32[n,h], starts=[1], ends=[-1], axes=[1])',
    `${H}; y = Slice(f32[16,4], <0>, d)`,
    `${H}; e = Neg(d); y = Slice(f32[w], e, <9223372036854775807>)`,
    'Pad(f32[n,h], <0,1,2,-3>)',
    'Pad(f32[n,h,w], <1,2>, _, <-1>, mode="reflect")',
    '@10 Pad(f32[n,h], pads=[1, 2, 3, 4])',
    'CenterCropPad(f32[h,w,3], <12,12>, axes=[0, 1])',
  ],

  indexing: [
    'Gather(f32[5,w], i64[n,h])',
    'Gather(f32[n,h,w], #-1, axis=1)',
    'GatherElements(f32[n,h], i64[n,3], axis=1)',
    'GatherND(f32[n,h,w], i64[4,2])',
    'GatherND(f32[n,h,w], i64[n,5,1], batch_dims=1)',
    'ScatterElements(f32[n,h], i64[n,1], f32[n,1], axis=1)',
    'ScatterND(f32[n,h], i64[1,1], f32[1,h])',
    '@10 Scatter(f32[n,h], i64[n,1], f32[n,1], axis=1)',
    'ReverseSequence(f32[h,n], i64[n])',
    'Trilu(f32[n,h,w])',
    'v, i = TopK(f32[n,h,w], <3>, axis=1)',
    '@9 v, i = TopK(f32[n,h], k=2)',
    'Compress(f32[n,3], b<1,0,1>, axis=1)',
    `${H}; ones = ConstantOfShape(d, value=int64[1] = [1]); y = NonZero(ones)`,
    `weight t: uint8[4,16]; ${ms('y = GatherBlockQuantized(t, i64[n,h], f32[4,2], block_size=16)')}`,
    ms('UnfoldTensor(f32[n,h], dim=1, size=3, step=2)'),
  ],

  reduction: [
    ...each(
      `ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd
       ReduceSum ReduceSumSquare`,
      (name) => `${name}(f32[n,h,w], <-1,0>, keepdims=0)`,
    ),
    'ReduceSum(f32[n,h])',
    'ReduceSum(f32[n,h], keepdims=0)',
    'ReduceSum(f32[n,h], <>, noop_with_empty_axes=1)',
    '@11 ReduceMean(f32[n,h,w], axes=[1])',
    'ArgMax(f32[n,h])',
    'ArgMin(f32[n,h], axis=-1, keepdims=0)',
    'CumSum(f32[n,h], #1)',
    '@13 NegativeLogLikelihoodLoss(f32[n,4,h], i64[n,h], reduction="none")',
    '@13 y, p = SoftmaxCrossEntropyLoss(f32[n,4], i64[n])',
  ],

  matrices: [
    'MatMul(f32[n,1,h,4], f32[3,4,w])',
    'MatMul(f32[4], f32[n,4,w])',
    'MatMul(f32[n,h,4], f32[4])',
    'MatMul(f32[h], f32[h])',
    'Gemm(f32[4,n], f32[h,4], f32[h], transA=1, transB=1)',
    'MatMulInteger(u8[n,h,4], u8[4,w])',
    `QLinearMatMul(u8[n,4], ${Q}, u8[4,w], ${Q}, ${Q})`,
    'Det(f32[n,3,3])',
    'Einsum(f32[n,h,4], f32[n,w,4], equation="bik, bjk -> bij")',
    'Einsum(f32[n,2,h,4], f32[4,w], equation="...ij,jk->...ik")',
    'Einsum(f32[n,h], f32[h,w], equation="cb,ba")',
    'Einsum(f32[n,h,h], equation="...ii->...i")',
    ms('FusedMatMul(f32[n,4,h], f32[n,w,4], transA=1, transB=1)'),
    ms('FusedMatMul(f32[h,n,4], f32[n,4,w], transBatchA=1)'),
    ms('FusedGemm(f32[n,4], f32[h,4], transB=1, activation="Relu")'),
    ms('MatMulNBits(f32[n,h,32], u8[6,2,8], f32[12], K=32, N=6, bits=4, block_size=16)'),
    ms('MatMulBnb4(f32[n,32], u8[96], f32[12], K=32, N=6, block_size=16, quant_type=1)'),
    ms('DynamicQuantizeMatMul(f32[n,h,4], u8[4,6], #0.5)'),
    ms('MatMulIntegerToFloat(u8[n,4], u8[4,6], #0.5, #0.5)'),
    ms(`QGemm(u8[n,4], ${Q}, u8[6,4], ${Q}, transB=1)`),
    ms(`QGemm(u8[n,4], ${Q}, u8[4,6], ${Q}, _, ${Q})`),
    ms('CDist(f32[n,4], f32[h,4], metric="euclidean")'),
  ],

  convolution: [
    ...[
      'group=1',
      'strides=[2, 3], pads=[1, 0, 2, 1]',
      'dilations=[2, 3]',
      'strides=[2, 3], auto_pad="SAME_UPPER"',
      'strides=[2, 2], auto_pad="VALID"',
    ].flatMap((settings) => [
      `Conv(f32[n,3,h,w], f32[4,3,3,2], f32[4], ${settings})`,
      `ConvTranspose(f32[n,3,h,w], f32[3,4,3,3], ${settings})`,
      `y, i = MaxPool(f32[n,3,h,w], kernel_shape=[3, 2], ${settings.replace('group=1', 'ceil_mode=0')})`,
    ]),
    'Conv(f32[n,6,h], f32[4,3,5], group=2)',
    'Conv(f32[n,1,h,w,5], f32[2,1,3,3,3], strides=[2, 2, 2])',
    'ConvTranspose(f32[n,4,h], f32[4,3,3], group=2, strides=[2], output_padding=[1], pads=[1, 1])',
    'ConvTranspose(f32[n,1,3,3], f32[1,2,3,3], strides=[3, 2], output_shape=[10, 8])',
    'ConvTranspose(f32[n,1,h], f32[1,2,1], strides=[3], auto_pad="SAME_UPPER")',
    'ConvInteger(u8[n,3,h,w], u8[4,3,3,3], u8#0)',
    `QLinearConv(u8[n,3,h,w], ${Q}, u8[4,3,3,3], ${Q}, ${Q}, i32[4])`,
    'DeformConv(f32[n,1,5,5], f32[2,1,2,2], f32[n,8,4,4])',
    ...each(
      'AveragePool LpPool MaxPool',
      (name) =>
        `${name}(f32[n,3,h,w], kernel_shape=[3, 2], strides=[2, 2], pads=[0, 1, 0, 1], ceil_mode=1)`,
    ),
    'MaxPool(f32[n,3,1,1], kernel_shape=[2, 3], strides=[2, 2])',
    'MaxPool(f32[n,3,h], kernel_shape=[1], strides=[3], ceil_mode=1)',
    'AveragePool(f32[n,3,h], kernel_shape=[3], strides=[2], auto_pad="VALID", ceil_mode=1)',
    ...each('GlobalAveragePool GlobalLpPool GlobalMaxPool', (name) => `@21 ${name}(f32[n,3,h,w])`),
    'MaxUnpool(f32[n,1,h,w], i64[n,1,h,w], kernel_shape=[2, 2], strides=[2, 2])',
    'MaxUnpool(f32[1,1,2,2], i64[1,1,2,2], <1,1,5,5>, kernel_shape=[2, 2], strides=[2, 2])',
    ms('FusedConv(f32[n,3,h,w], f32[4,3,3,3], activation="Relu")'),
    ms(`QLinearConv(u8[n,h,w,3], ${Q}, u8[4,3,3,2], ${Q}, ${Q}, channels_last=1)`),
    ms(`QLinearAveragePool(u8[n,3,h,w], ${Q}, ${Q}, kernel_shape=[2, 2], strides=[2, 2])`),
    ms(`QLinearGlobalAveragePool(u8[n,h,w,3], ${Q}, ${Q}, channels_last=1)`),
    ms('NhwcMaxPool(u8[n,h,w,3], kernel_shape=[3, 2])'),
  ],

  images: [
    'Resize(f32[n,3,h,w], _, <1.0,1.0,2.0,0.5>)',
    'Resize(f32[n,3,10,10], _, <1.0,1.0,0.7,1.3>)',
    'Resize(f32[n,3,h,w], _, _, <5,7>, axes=[2, 3])',
    'Resize(f32[n,3,9,14], _, _, <5,5>, axes=[2, 3], keep_aspect_ratio_policy="not_larger")',
    'Resize(f32[n,3,9,14], _, _, <5,5>, axes=[2, 3], keep_aspect_ratio_policy="not_smaller")',
    '@11 Resize(f32[1,3,h,w], f32<>, f32<>, <1,3,5,7>)',
    '@10 Resize(f32[n,3,h,w], <1.0,1.0,1.5,2.0>)',
    '@9 Upsample(f32[n,3,h,w], <1.0,1.0,2.0,2.0>)',
    '@7 Upsample(f32[n,3,h,w], scales=[1.0, 1.0, 2.0, 3.0])',
    'DepthToSpace(f32[n,8,h,w], blocksize=2)',
    'SpaceToDepth(f32[n,3,4,6], blocksize=2)',
    'Col2Im(f32[n,8,9], <4,4>, <2,2>)',
    '@21 GridSample(f32[n,3,5,5], f32[n,h,w,2])',
    'AffineGrid(f32[2,2,3], <2,3,5,6>)',
    '@21 RoiAlign(f32[1,3,h,w], f32[n,4], i64[n], output_height=2, output_width=5)',
    '@21 r = Mul(f32[n,5], #0.0); y = MaxRoiPool(f32[1,3,h,w], r, pooled_shape=[2, 5])',
    ms('CropAndResize(f32[1,3,h,w], f32[n,4], i32[n], i32<2,5>)'),
  ],

  normalization: [
    'BatchNormalization(f32[n,3,h], f32[3], f32[3], f32[3], f32[3])',
    'y, m, v = BatchNormalization(f32[n,3,h], f32[3], f32[3], f32[3], f32[3], training_mode=1)',
    'InstanceNormalization(f32[n,3,h], f32[3], f32[3])',
    'GroupNormalization(f32[n,4,h], f32[4], f32[4], num_groups=2)',
    'y, m, d = LayerNormalization(f32[n,h,4], f32[h,4], axis=1)',
    'RMSNormalization(f32[n,h,4], f32[4])',
    'SimplifiedLayerNormalization(f32[n,h,4], f32[4])',
    'LRN(f32[n,3,h,w], size=3)',
    '@21 LpNormalization(f32[n,h])',
    'MeanVarianceNormalization(f32[n,3,h,w])',
    ms('y, _, _, sum = SkipLayerNormalization(f32[n,h,4], f32[n,h,4], f32[4])'),
    ms('y, _, _, sum = SkipSimplifiedLayerNormalization(f32[n,h,4], f32[n,h,4], f32[4])'),
    ms(
      'y, m, sum = EmbedLayerNormalization(i32[n,h], _, f32[9,4], f32[64,4], _, f32[4], f32[4], i32[n,h])',
    ),
  ],

  quantization: [
    'QuantizeLinear(f32[n,h], #0.5)',
    'QuantizeLinear(f32[n,h], #0.5, i8#0)',
    'QuantizeLinear(f32[n,h], #0.5, output_dtype=3)',
    'DequantizeLinear(i8[n,h], #0.5)',
    'y, s, z = DynamicQuantizeLinear(f32[n,h])',
    ...each('QLinearAdd QLinearMul', (name) => ms(`${name}(u8[n,1], ${Q}, u8[h], ${Q}, ${Q})`)),
    ...each('QLinearLeakyRelu QLinearSigmoid', (name) => ms(`${name}(u8[n,h], ${Q}, ${Q})`)),
    ms(`QLinearSoftmax(u8[n,4], ${Q}, ${Q}, opset=13)`),
    ms(`QLinearWhere(b[n,1], u8[h], ${Q}, u8[1], ${Q}, ${Q})`),
  ],

  recurrent: [
    '@21 y, s, c = LSTM(f32[h,n,3], f32[2,16,3], f32[2,16,4], hidden_size=4, direction="bidirectional")',
    '@21 y, s = GRU(f32[h,n,3], f32[1,12,3], f32[1,12,4], hidden_size=4)',
    '@21 _, s = RNN(f32[h,n,3], f32[1,4,3], f32[1,4,4], hidden_size=4, direction="reverse")',
    ms(
      'y, s, c = DynamicQuantizeLSTM(f32[h,n,3], u8[1,3,16], u8[1,4,16], _, _, _, _, _, <0.5>, u8<0>, <0.5>, u8<0>, hidden_size=4)',
    ),
  ],

  attention: [
    'Attention(f32[n,4,h,8], f32[n,2,w,8], f32[n,2,w,6])',
    `y, k, v, qk = Attention(f32[n,h,32], f32[n,h,16], f32[n,h,12], _, f32[n,2,w,8], f32[n,2,w,6],
      q_num_heads=4, kv_num_heads=2)`,
    'RotaryEmbedding(f32[n,2,h,8], f32[64,4], f32[64,4], i64[n,h])',
    ms('Attention(f32[n,h,8], f32[8,20], f32[20], num_heads=2, qkv_hidden_sizes=[4, 4, 12])'),
    ms('y, p = Attention(f32[n,h,8], f32[8,24], f32[24], _, f32[2,n,2,w,4], num_heads=2)'),
    ms('QAttention(u8[n,h,8], u8[8,24], f32[24], #0.5, #0.5, num_heads=2)'),
    ms('MultiHeadAttention(f32[n,h,8], f32[n,w,8], f32[n,w,12], num_heads=2)'),
    ms('MultiHeadAttention(f32[n,h,8], f32[n,2,w,4], f32[n,2,w,4], num_heads=2)'),
    ms(
      'y, k, v = MultiHeadAttention(f32[n,h,8], f32[n,h,8], f32[n,h,8], _, _, _, f32[n,2,w,4], f32[n,2,w,4], num_heads=2)',
    ),
    ...['f32[1,1,32], f32[1,1,16], f32[1,1,16]', 'f32[1,1,64], _, _'].map((operands) =>
      ms(`y, k, v = GroupQueryAttention(${operands}, f32[1,2,h,8], f32[1,2,h,8], i32<13>, i32#14,
        num_heads=4, kv_num_heads=2)`),
    ),
    ms('RotaryEmbedding(f32[n,h,16], i64[n,h], f32[64,4], f32[64,4])'),
    ms('MoE(f32[n,4], f32[n,2], f32[2,8,4], _, f32[2,4,8], k=1, activation_type="relu")'),
  ],

  signals: [
    ...each('BlackmanWindow HammingWindow HannWindow', (name) => `${name}(#8)`),
    'DFT(f32[n,h,1], onesided=1)',
    'DFT(f32[n,h,w,2], #8, #1, inverse=1)',
    '@17 DFT(f32[n,h,w,1], onesided=1)',
    'STFT(f32[n,h,1], #2, f32[4])',
    'STFT(f32[n,h,1], #3, _, #4, onesided=0)',
    'MelWeightMatrix(#4, #16, #8000, #0.0, #4000.0)',
  ],

  text: [
    'RegexFullMatch(str[n,h], pattern="a")',
    'StringConcat(str[n,1], str[h])',
    `TfIdfVectorizer(i64[n,h], mode="TF", min_gram_length=1, max_gram_length=1, max_skip_count=0,
      ngram_counts=[0], ngram_indexes=[0, 4], pool_int64s=[1, 2])`,
    ms('MurmurHash3(i32[n], positive=0)'),
  ],

  'machine learning': [
    'ArrayFeatureExtractor(f32[n,h], <0,2>)',
    'ArrayFeatureExtractor(f32[h], <0,2>)',
    'Binarizer(f32[n,h])',
    'CategoryMapper(i64[n], cats_int64s=[0], cats_strings=["a"])',
    'FeatureVectorizer(f32[n,2], f32[n,3], inputdimensions=[2, 3])',
    'Imputer(f32[n,h], imputed_value_floats=[0.0])',
    'LabelEncoder(i64[n], keys_int64s=[0], values_floats=[1.5])',
    'Normalizer(i64[n,h], norm="L1")',
    'OneHotEncoder(i64[n,h], cats_int64s=[0, 1, 2])',
    'Scaler(i64[n,h], offset=[0.0], scale=[1.0])',
    'l, p = LinearClassifier(f32[n,1], coefficients=[1.0], intercepts=[0.0], classlabels_ints=[0, 1])',
    'l, p = LinearClassifier(f32[n,1], coefficients=[1.0, 2.0, 3.0], intercepts=[0.0, 0.0, 0.0], classlabels_strings=["a", "b", "c"])',
    'LinearRegressor(f32[n,1], coefficients=[1.0, 2.0], intercepts=[0.0, 0.0], targets=2)',
    'SVMRegressor(f32[n,1], coefficients=[1.0], rho=[0.0], kernel_params=[0.0, 0.0, 0.0])',
    ...[2, 4].map((count) => {
      const list = (length, item) => `[${Array(length).fill(item)}]`;
      return `l, p = SVMClassifier(f32[n,1], classlabels_ints=[${[...Array(count).keys()]}],
        vectors_per_class=${list(count, 1)}, support_vectors=${list(count, '1.0')},
        coefficients=${list(count * (count - 1), '1.0')}, rho=${list((count * (count - 1)) / 2, '0.0')},
        kernel_params=[1.0, 0.0, 3.0])`;
    }),
    `l, p = TreeEnsembleClassifier(f32[n,2], ${TREE}, class_treeids=[0], class_nodeids=[0],
      class_ids=[0], class_weights=[1.0], classlabels_int64s=[0, 1, 2])`,
    `TreeEnsembleRegressor(f32[n,2], ${TREE}, target_treeids=[0], target_nodeids=[0],
      target_ids=[0], target_weights=[1.0], n_targets=2)`,
  ].map(ml),

  sequences: [
    'seq = SequenceConstruct(f32[n,h], f32[n,w]); y = SequenceAt(seq, #-1); z = ConcatFromSequence(seq, axis=1)',
    `seq0 = SequenceEmpty(); seq1 = SequenceInsert(seq0, f32[n]); seq2 = SequenceInsert(seq1, f32[h], #0)
     seq3 = SequenceErase(seq2); y = SequenceAt(seq3, #0)`,
    'seq = SplitToSequence(f32[n,h], axis=1, keepdims=0); y = ConcatFromSequence(seq, axis=0, new_axis=1)',
    'seq = SplitToSequence(f32[n,7], #3, axis=1); y = SequenceAt(seq, #2)',
    'seq = SplitToSequence(f32[n,7], <2,5>, axis=1); y = SequenceAt(seq, #1)',
    'seq = SplitToSequence(f32[h], #4); count = SequenceLength(seq); y = Range(#0, count, #1)',
    `seq = SplitToSequence(f32[n,h]); seq2 = SequenceMap(seq, body={ input t: float32; u = Transpose(t); output u: float32 })
     y = ConcatFromSequence(seq2, axis=1)`,
  ],

  'control flow': [
    `x = Identity(f32[n,h]); y = If(b[], then_branch={ t = Relu(x); output t }, else_branch={ e = Neg(x); output e })`,
    `${X}; count = Gather(s, #1)
     last, all = Loop(count, b#1, x, body={ ${STEP}, v: float32; c2 = Identity(c); u = Relu(v); o = Neg(v); output c2, u, o })`,
    `${X}; count = Gather(s, #1)
     y = Loop(count, _, x, body={ ${STEP}, v: float32; c2 = Identity(c); u = Concat(v, x, axis=2); output c2, u })`,
    `${X}; count = Gather(s, #1); seq = SequenceEmpty()
     seq2 = Loop(count, b#1, seq, body={ ${STEP}, v: sequence<float32>; c2 = Identity(c)
       row = Gather(x, i, axis=1); u = SequenceInsert(v, row); output c2, u })
     y = ConcatFromSequence(seq2, axis=0, new_axis=1)`,
    `${X}; count = Gather(s, #1)
     y = Loop(count, b#1, body={ ${STEP}; c2 = Identity(c); from = Unsqueeze(i, <0>); to = Add(from, <1>)
       row = Slice(x, from, to, <1>); output c2, row })`,
    `Loop(#3, b#1, body={ input i: int64[1], c: bool[]; c2 = Identity(c); o = Neg(i); output c2, o })`,
    `last, all = Scan(f32[n], f32[n,h], num_scan_inputs=1, scan_input_axes=[1], scan_output_axes=[-1],
       body={ input v: float32, t: float32; u = Add(v, t); o = Neg(u); output u, o })`,
    `@8 last, all = Scan(_, f32[n,2], f32[n,h,2], num_scan_inputs=1,
       body={ input v: float32[2], t: float32[2]; u = Add(v, t); o = Neg(u); output u: float32[2], o: float32[2] })`,
    `function local.Flat(p, at=1) { q = Flatten(p, axis=@at); output q }
     y = local.Flat(f32[n,h,w]); z = local.Flat(f32[n,h,w], at=2)`,
  ],

  'sizes as exporters compute them': [
    // PyTorch: x.view(n, -1, 2, 2), x.expand(-1, h, -1), F.pad, F.interpolate and Swin's padding.
    `x = Identity(f32[n,h,4]); s = Shape(x); d = Gather(s, #0); u = Unsqueeze(d, <0>)
     t = Concat(u, <-1,2,2>, axis=0); y = Reshape(x, t)`,
    `${H}; t = Concat(<-1>, d, <-1>, axis=0); r = Shape(t); ones = ConstantOfShape(r, value=int64[1] = [1])
     minus = Mul(ones, #-1); isOpen = Equal(t, minus); e = Where(isOpen, ones, t); y = Expand(f32[n,1,w], e)`,
    `${H}; m = Mod(d, <7>); gap = Sub(<7>, m); p = Mod(gap, <7>); zeros = ConstantOfShape(<2>, value=int64[1] = [0])
     all = Concat(<0,0,0>, p, zeros, axis=0); pairs = Reshape(all, <-1,2>)
     back = Slice(pairs, <-1>, <-9223372036854775807>, <0>, <-1>); t = Transpose(back); flat = Reshape(t, <-1>)
     y = Pad(x, flat); s2 = Shape(y); d2 = Gather(s2, <1>); count = Div(d2, <7>)
     target = Concat(<0>, count, <7,-1>, axis=0); z = Reshape(y, target)`,
    `${H}; f = Cast(d, to=1); half = Mul(f, #0.5); low = Floor(half); a = Cast(low, to=7)
     third = Div(f, #3.0); high = Ceil(third); c = Cast(high, to=7); t = Concat(a, c, axis=0); y = ConstantOfShape(t)`,
    `${X}; d = Gather(s, #1); r = Range(#3, d, #1); last = Gather(r, <-1>); y = ConstantOfShape(last)`,
    // tf2onnx: sizes go through int32 and float, and are split, multiplied and padded.
    `${X}; i = Cast(s, to=6); a, c, d = Split(i, num_outputs=3); f = Cast(i, to=1); back = Cast(f, to=7)
     tail = Slice(back, <1>, <2147483647>); p = ReduceProd(tail); t = Pad(p, <1,0>, #-1); y = Reshape(x, t)`,
    `${X}; t = ScatterND(s, constant, <2>); weight constant: int64[1,1] = [1]; y = ConstantOfShape(t)`,
    `${X}; low = Min(s, <9223372036854775807,15,15>); t = Max(low, #3); y = ConstantOfShape(t); c = Clip(s, #3, #15); z = ConstantOfShape(c)`,
    `${X}; twice = Tile(s, <2>); sums = CumSum(twice, #0); t = Slice(sums, <3>, <5>); y = ConstantOfShape(t)`,
  ],
};

/** Sizes that follow from the inputs' sizes, but not by a formula of ours. */
export const CONCRETE = [
  'Resize(f32[n,3,h,w], _, <1.0,1.0,0.7,1.3>)',
  'Resize(f32[n,3,h,w], _, _, <5,5>, axes=[2, 3], keep_aspect_ratio_policy="not_larger")',
  `${X}; f = Cast(s, to=1); root = Sqrt(f); t = Cast(root, to=7); y = ConstantOfShape(t)`,
  `${X}; f = Cast(s, to=1); scales = Div(<4.0,20.0,30.0>, f); y = Resize(x, _, scales)`,
  `${H}; less = Sub(d, <20>); half = Div(less, <2>); t = Abs(half); y = ConstantOfShape(t)`,
  `${X}; d = Gather(s, #0); isOne = Equal(d, #1)
   y = If(isOne, then_branch={ t = Squeeze(x, <0>); output t }, else_branch={ e = Identity(x); output e })`,
  'Squeeze(f32[n,h])',
];

/** Some size depends on data. The element type, the rank and the other sizes do not. */
export const DATA_DEPENDENT = [
  'NonZero(f32[n,h])',
  'y, i, inverse, counts = Unique(f32[n,h])',
  'y, i, inverse, counts = Unique(f32[n,h], axis=1)',
  'Compress(f32[n,h], b[h], axis=1)',
  'NonMaxSuppression(f32[1,h,4], f32[1,2,h], #3)',
  'y, counts = StringSplit(str[n])',
  'ConstantOfShape(i64[3])',
  'Pad(f32[n,h], i64[4])',
  'Slice(f32[n,h], i64[1], i64[1], <1>)',
  'ReduceSum(f32[n,h], i64[1], keepdims=0)',
  'Unsqueeze(f32[n,h], i64[1])',
  'Range(i64[], #5, #1)',
  `x = Identity(f32[n,h]); y = If(b[], then_branch={ t = Relu(x); output t }, else_branch={ e = Concat(x, x, axis=1); output e })`,
  `y = Loop(#3, b#1, f32[n,2], body={ ${STEP}, v: float32; c2 = Identity(c); u = Concat(v, v, axis=1); output c2, u })`,
  `z = Identity(i64[]); y = Loop(#3, b#1, body={ ${STEP}; c2 = Less(i, z); o = Identity(i); output c2, o })`,
];
