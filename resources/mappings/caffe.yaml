# What Caffe's layers mean, by their present names. docs/operators.md explains the rows.
# The oldest layers have no defaults of their own, so each row states them.

# The layers whose results have the shape of their input, whatever a fork adds to their settings.
shapeKeeping:
  ReLU: { switch: isLeaky(), cases: { 0: relu, 1: { is: leakyRelu, alpha: $negative_slope } } }
  ReLU6: relu6
  PReLU: prelu
  Sigmoid: sigmoid
  TanH: tanh
  ELU: { is: elu, named: alpha }
  BNLL: softplus
  Swish: { is: silu, alpha: $beta }
  Clip: { is: clip, named: min max }
  Softmax: { is: softmax, axis: $axis | 1 }
  AbsVal: abs
  Power:
    {
      is: sameShape,
      switch: $power | 1,
      cases: { 1: { is: affine, factor: $scale, offset: $shift } },
    }
  Dropout: dropout
  Split: identity
  # The third blob is a factor that both statistics are divided by.
  BatchNorm: { is: batchNorm, x: $0, mean: $1, variance: $2..., epsilon: $eps }
  Scale: { is: mul, switch: $bias_term | 0, cases: { 1: batchNorm } }
  Bias: add
  LRN MVN Normalize Exp Log Threshold ShuffleChannel: sameShape

others:
  # Layers
  Convolution DepthwiseConvolution: &conv
    is: conv
    x: $0
    named: weight bias
    <<: &window { layout: layout(), kernel: kernel(), strides: strides() }
    pads: convolutionPads()
    dilations: dilations()
    groups: $group | 1
    filters: $num_output
  ConvolutionDepthwise: { <<: *conv, groups: '$0.shape[1]' }
  Deconvolution: { <<: *conv, is: convTranspose, pads: pads() }
  InnerProduct:
    is: linear
    axis: $axis | 1
    outFeatures: $num_output
    switch: $transpose
    cases: { 1: { weightLayout: IO } }
  Embed: { switch: $bias_term | 1, cases: { 0: { is: gather, inputs: indices x } } }
  LSTM RNN: { is: recurrent, x: steps(), named: weights, hidden: $num_output, results: TNH 1NH 1NH }

  # Pooling
  Pooling:
    switch: $global_pooling | 0
    cases:
      0:
        <<: *window
        pads: pads()
        ceil: roundsUp()
        lastWindow: insideIfPadded
        switch: $pool | MAX
        cases: { MAX: maxPool, AVE STOCHASTIC: avgPool }
      1: { switch: $pool | MAX, cases: { MAX: globalMaxPool, AVE STOCHASTIC: globalAvgPool } }
  ROIPooling: { is: roiPool, sizes: pooledSizes() }
  Reduction:
    {
      is: reduce,
      axes: reducedAxes(),
      switch: $operation | SUM,
      cases: { SUM: reduceSum, MEAN: reduceMean },
    }

  # Arithmetic
  Eltwise:
    switch: combination()
    cases:
      SUM: &combined { is: add, a: $0, b: $1... }
      PROD: { <<: *combined, is: mul }
      MAX: { <<: *combined, is: max }
      weighted: broadcasting

  # Layout
  Concat: { is: concat, axis: $concat_dim | $axis | 1 }
  Slice: { is: split, axis: $slice_dim | $axis | 1, points: $slice_point }
  Flatten: { is: flatten, start: $axis | 1, end: $end_axis }
  Reshape: { is: reshape, shape: wholeShape() }
  Permute: { is: transpose, perm: wholeOrder() }
  Tile: { is: tile, repeats: repeats() }
  Padding: { is: pad, axes: [2, 3], pads: [$pad | 0, $pad | 0, $pad | 0, $pad | 0] }
  BatchReindex: gather
