# How each Paddle operator becomes ONNX. electron/export/paddle-to-onnx/row.ts explains the keys.

# Attributes of any operator that have no bearing on its results. A star stands for any text.
notes:
  # The types of results are taken from their declarations.
  - dtype
  - '*_dtype'
  # Hints for training, and for Paddle's own executor.
  - is_test
  - name
  - inplace
  - persistable
  - trainable
  - skip_eager_deletion_vars
  - force_fp32_output
  - '@*@'
  # Ranges that were measured for a later quantization, while the model still computes in floats.
  - '*_threshold'
  - Scale_*
  - scale_x
  - scale_y
  - scale_out
  - quantization_type
  - activation_bits
  - weight_bits
  - bit_length
  - skip_quant

rows:
  # Structure
  - { paddle: [feed, fetch], pir: [data, feed, fetch, p, yield], drop: true }
  - paddle: [assign, share_data]
    pir: [assign, share_data, 0.combine, 0.split]
    inputs: [X...]
    function: identity
  - { pir: [if], inputs: [Cond], function: ifElse }
  - { paddle: [conditional_block], ignores: [if skipped], function: conditionalBlock }
  - { paddle: [select_input], function: selectInput }
  - { pir: [while], inputs: [Condition, X...], function: loopOverValues }
  - { paddle: [while], ignores: [X], function: loopOverVariables }

  # Convolution and pooling
  - paddle: [conv2d, depthwise_conv2d, conv3d]
    pir: [conv2d, depthwise_conv2d, conv3d]
    inputs: [Input, Filter]
    function: convolution
  - paddle: [conv2d_transpose, depthwise_conv2d_transpose, conv3d_transpose]
    pir: [conv2d_transpose, depthwise_conv2d_transpose, conv3d_transpose]
    inputs: [Input, Filter, output_size]
    function: transposedConvolution
  - paddle: [pool2d, pool3d, max_pool2d_with_index]
    pir: [pool2d, pool3d, max_pool2d_with_index]
    inputs: [X, ksize]
    aliases: { ksize: [kernel_size] }
    function: pool

  # Normalisation
  - paddle: [batch_norm, sync_batch_norm]
    pir: [batch_norm, sync_batch_norm]
    inputs: [X, Mean, Variance, Scale, Bias]
    outputs: [Y, MeanOut, VarianceOut]
    ignores: [momentum, MomentumTensor]
    function: batchNorm
  - { paddle: [layer_norm], pir: [layer_norm], inputs: [X, Scale, Bias], function: layerNorm }
  - paddle: [instance_norm]
    pir: [instance_norm]
    inputs: [X, Scale, Bias]
    ignores: [momentum, data_format]
    function: instanceNorm
  - { paddle: [group_norm], pir: [group_norm], inputs: [X, Scale, Bias], function: groupNorm }
  - { paddle: [affine_channel], function: affineChannel }
  - { paddle: [lrn], function: localResponseNorm }

  # Activations
  - { paddle: [relu], pir: [relu], onnx: Relu }
  - { paddle: [sigmoid], pir: [sigmoid], onnx: Sigmoid }
  - { paddle: [tanh], pir: [tanh], onnx: Tanh }
  - { paddle: [softsign], pir: [softsign], onnx: Softsign }
  - paddle: [leaky_relu]
    pir: [leaky_relu]
    aliases: { alpha: [negative_slope] }
    onnx: LeakyRelu
    attributes: { alpha: { from: alpha, type: float, default: 0.02 } }
  - paddle: [elu]
    pir: [elu]
    onnx: Elu
    attributes: { alpha: { from: alpha, type: float, default: 1 } }
  - paddle: [selu]
    pir: [selu]
    onnx: Selu
    attributes:
      alpha: { from: alpha, type: float }
      gamma: { from: scale, type: float }
  - paddle: [hard_sigmoid]
    pir: [hardsigmoid]
    onnx: HardSigmoid
    attributes:
      alpha: { from: slope, type: float, default: 0.2 }
      beta: { from: offset, type: float, default: 0.5 }
  - paddle: [softmax]
    pir: [softmax]
    onnx: Softmax
    attributes: { axis: { from: axis, type: int, default: -1 } }
  - paddle: [log_softmax]
    pir: [log_softmax]
    onnx: LogSoftmax
    attributes: { axis: { from: axis, type: int, default: -1 } }
  - { paddle: [relu6], pir: [relu6], function: relu6 }
  - { paddle: [brelu], pir: [hardtanh], function: boundedRelu }
  - { paddle: [softplus], pir: [softplus], function: softplus }
  - { paddle: [mish], pir: [mish], aliases: { threshold: [lambda] }, function: mish }
  - { paddle: [prelu], pir: [prelu], inputs: [X, Alpha], function: prelu }
  - { paddle: [hard_swish], pir: [hardswish], function: hardSwish }
  - { paddle: [swish, silu], pir: [swish, silu], function: swish }
  - { paddle: [gelu], pir: [gelu], function: gelu }
  - paddle: [dropout]
    pir: [dropout]
    inputs: [X, Seed, dropout_prob]
    aliases: { dropout_implementation: [mode] }
    ignores: [Seed, seed, fix_seed]
    function: dropout

  # Element-wise
  - { paddle: [abs], pir: [abs], onnx: Abs }
  - { paddle: [exp], pir: [exp], onnx: Exp }
  - { paddle: [log], pir: [log], onnx: Log }
  - { paddle: [sqrt], pir: [sqrt], onnx: Sqrt }
  - { paddle: [floor], pir: [floor], onnx: Floor }
  - { paddle: [ceil], pir: [ceil], onnx: Ceil }
  - { paddle: [sin], pir: [sin], onnx: Sin }
  - { paddle: [cos], pir: [cos], onnx: Cos }
  - { paddle: [tan], pir: [tan], onnx: Tan }
  - { paddle: [erf], pir: [erf], onnx: Erf }
  - { paddle: [sign], pir: [sign], onnx: Sign }
  - { paddle: [reciprocal], pir: [reciprocal], onnx: Reciprocal }
  - { paddle: [elementwise_add], pir: [add], inputs: [X, Y], function: elementwise, onnx: Add }
  - { paddle: [elementwise_sub], pir: [subtract], inputs: [X, Y], function: elementwise, onnx: Sub }
  - { paddle: [elementwise_mul], pir: [multiply], inputs: [X, Y], function: elementwise, onnx: Mul }
  - { paddle: [elementwise_div], pir: [divide], inputs: [X, Y], function: elementwise, onnx: Div }
  - paddle: [elementwise_pow]
    pir: [elementwise_pow]
    inputs: [X, Y]
    function: elementwise
    onnx: Pow
  - { paddle: [elementwise_max], pir: [maximum], inputs: [X, Y], function: elementwise, onnx: Max }
  - { paddle: [elementwise_min], pir: [minimum], inputs: [X, Y], function: elementwise, onnx: Min }
  - { paddle: [equal], pir: [equal], inputs: [X, Y], function: elementwise, onnx: Equal }
  - { paddle: [less_than], pir: [less_than], inputs: [X, Y], function: elementwise, onnx: Less }
  - paddle: [greater_than]
    pir: [greater_than]
    inputs: [X, Y]
    function: elementwise
    onnx: Greater
  - paddle: [less_equal]
    pir: [less_equal]
    inputs: [X, Y]
    function: elementwise
    onnx: LessOrEqual
  - paddle: [greater_equal]
    pir: [greater_equal]
    inputs: [X, Y]
    function: elementwise
    onnx: GreaterOrEqual
  - { paddle: [not_equal], pir: [not_equal], inputs: [X, Y], function: notEqual }
  - { paddle: [logical_and], pir: [logical_and], inputs: [X, Y], function: logical, onnx: And }
  - { paddle: [logical_or], pir: [logical_or], inputs: [X, Y], function: logical, onnx: Or }
  - { paddle: [logical_xor], pir: [logical_xor], inputs: [X, Y], function: logical, onnx: Xor }
  - { paddle: [logical_not], pir: [logical_not], function: logical, onnx: Not }
  - { paddle: [bitwise_and], pir: [bitwise_and], inputs: [X, Y], function: bitwise, onnx: And }
  - { paddle: [bitwise_or], pir: [bitwise_or], inputs: [X, Y], function: bitwise, onnx: Or }
  - { paddle: [bitwise_xor], pir: [bitwise_xor], inputs: [X, Y], function: bitwise, onnx: Xor }
  - { paddle: [bitwise_not], pir: [bitwise_not], function: bitwise, onnx: Not }
  - { paddle: [elementwise_mod], pir: [remainder], inputs: [X, Y], function: modulo }
  - { paddle: [elementwise_floordiv], pir: [floor_divide], inputs: [X, Y], function: floorDivide }
  - { paddle: [pow], pir: [pow], aliases: { factor: [FactorTensor, y] }, function: power }
  - { paddle: [square], pir: [square], function: square }
  - { paddle: [rsqrt], pir: [rsqrt], function: rsqrt }
  - paddle: [scale]
    pir: [scale]
    inputs: [X, scale]
    aliases: { scale: [ScaleTensor] }
    function: scale
  - paddle: [clip]
    pir: [clip]
    inputs: [X, min, max]
    aliases: { min: [Min], max: [Max] }
    function: clip
  - { paddle: [cast], pir: [cast], function: cast }
  - { paddle: [increment], pir: [increment], aliases: { step: [value] }, function: increment }
  - { paddle: [sum], pir: [add_n], function: addAll }
  - { paddle: [where], pir: [where], inputs: [Condition, X, Y], onnx: Where }

  # Matrices and recurrent layers
  - { paddle: [mul], function: flatProduct }
  - paddle: [matmul, matmul_v2, bmm]
    pir: [matmul, bmm]
    inputs: [X, Y]
    aliases: { trans_x: [transpose_X, transpose_x], trans_y: [transpose_Y, transpose_y] }
    function: matrixProduct
  - paddle: [einsum]
    pir: [einsum]
    inputs: [Operands...]
    onnx: Einsum
    attributes: { equation: { from: equation, type: string } }
  - paddle: [rnn]
    pir: [rnn]
    inputs: [Input, PreState, WeightList, SequenceLength, DropoutState]
    outputs: [Out, DropoutState, State]
    ignores: [DropoutState, input_size, seed]
    function: recurrent

  # Reductions
  - paddle: [reduce_mean, mean]
    pir: [mean, mean_all]
    inputs: [X, dim]
    aliases: { dim: [axis], keep_dim: [keepdim] }
    function: reduce
    onnx: ReduceMean
  - paddle: [reduce_sum]
    pir: [sum]
    inputs: [X, dim]
    aliases: { dim: [axis], keep_dim: [keepdim] }
    function: reduce
    onnx: ReduceSum
  - paddle: [reduce_prod]
    pir: [prod]
    inputs: [X, dim]
    aliases: { dim: [axis], keep_dim: [keepdim] }
    function: reduce
    onnx: ReduceProd
  - paddle: [reduce_max, reduce_any]
    pir: [max, any]
    inputs: [X, dim]
    aliases: { dim: [axis], keep_dim: [keepdim] }
    function: reduce
    onnx: ReduceMax
  - paddle: [reduce_min, reduce_all]
    pir: [min, all]
    inputs: [X, dim]
    aliases: { dim: [axis], keep_dim: [keepdim] }
    function: reduce
    onnx: ReduceMin
  - paddle: [p_norm]
    pir: [p_norm]
    aliases: { keep_dim: [keepdim] }
    ignores: [epsilon]
    function: vectorNorm
  - { paddle: [arg_max], pir: [argmax], inputs: [X, axis], function: argMinMax, onnx: ArgMax }
  - { paddle: [arg_min], pir: [argmin], inputs: [X, axis], function: argMinMax, onnx: ArgMin }
  - paddle: [top_k, top_k_v2]
    pir: [topk]
    inputs: [X, k]
    outputs: [Out, Indices]
    aliases: { k: [K] }
    ignores: [sorted]
    function: topK
  - {
      paddle: [argsort],
      pir: [argsort],
      outputs: [Out, Indices],
      ignores: [stable],
      function: sort,
    }
  - { paddle: [cumsum], pir: [cumsum], inputs: [X, axis], function: cumSum }

  # Constants
  - paddle: [fill_constant]
    pir: [full, full_with_tensor]
    inputs: [value, shape]
    aliases: { value: [ValueTensor], shape: [ShapeTensor, ShapeTensorList] }
    function: fill
  - paddle: [fill_any_like, fill_zeros_like]
    pir: [full_like]
    inputs: [X, value]
    function: fillLike
  - paddle: [fill_constant_batch_size_like]
    pir: [full_batch_size_like]
    inputs: [Input]
    function: fillForBatch
  - paddle: [assign_value]
    pir: [assign_value, full_int_array]
    aliases: { values: [value] }
    ignores: [X] # PIR's operand only gives the result a place
    function: listedConstant
  - { paddle: [range], pir: [arange], inputs: [Start, End, Step], function: sequence }
  - { paddle: [eye], pir: [eye], inputs: [num_rows, num_columns], function: eye }

  # Shapes
  - { paddle: [shape], pir: [shape, shape64], inputs: [Input], function: shape }
  - paddle: [reshape, reshape2]
    pir: [reshape]
    inputs: [X, shape]
    aliases: { shape: [ShapeTensor, Shape] }
    function: reshape
  - paddle: [transpose, transpose2]
    pir: [transpose]
    aliases: { axis: [perm] }
    onnx: Transpose
    attributes: { perm: { from: axis, type: ints } }
  - { paddle: [flatten_contiguous_range], pir: [flatten], function: flatten }
  - paddle: [flatten, flatten2]
    onnx: Flatten
    attributes: { axis: { from: axis, type: int, default: 1 } }
  - { paddle: [squeeze, squeeze2], pir: [squeeze], inputs: [X, axes], function: squeeze }
  - paddle: [unsqueeze, unsqueeze2]
    pir: [unsqueeze]
    inputs: [X, axes]
    aliases: { axes: [AxesTensorList, AxesTensor] }
    function: unsqueeze
  - paddle: [expand_v2]
    pir: [expand]
    inputs: [X, shape]
    aliases: { shape: [Shape, expand_shapes_tensor] }
    function: expand
  - paddle: [expand_as_v2]
    pir: [expand_as]
    inputs: [X, Y]
    aliases: { Y: [target_tensor] }
    function: expandAs
  - paddle: [expand]
    aliases: { repeat_times: [ExpandTimes, expand_times_tensor, expand_times] }
    function: tile
  - paddle: [tile]
    pir: [tile]
    inputs: [X, repeat_times]
    aliases: { repeat_times: [RepeatTimes, repeat_times_tensor] }
    function: tile
  - { paddle: [pad], pir: [pad], inputs: [X, pad_value], function: pad }
  - { paddle: [pad2d], aliases: { paddings: [Paddings], value: [pad_value] }, function: padImage }
  - paddle: [pad3d]
    pir: [pad3d]
    inputs: [X, paddings]
    aliases: { paddings: [Paddings], value: [pad_value] }
    function: padVolume
  - { paddle: [pixel_shuffle], pir: [pixel_shuffle], function: pixelShuffle }
  - paddle: [channel_shuffle, shuffle_channel]
    pir: [channel_shuffle]
    aliases: { groups: [group] }
    function: channelShuffle
  - paddle: [concat]
    pir: [concat]
    inputs: [X, axis]
    aliases: { axis: [AxisTensor] }
    function: concat
  - { paddle: [stack], pir: [stack], function: stack }
  - paddle: [split]
    pir: [split]
    inputs: [X, sections, axis]
    aliases: { axis: [AxisTensor], sections: [SectionsTensorList] }
    function: split
  - { pir: [split_with_num], inputs: [X, axis], function: split }
  - { paddle: [unstack, unbind], pir: [unstack, unbind], function: unstack }
  - { paddle: [meshgrid], pir: [meshgrid], function: meshgrid }

  # Indexing
  - paddle: [slice, strided_slice]
    pir: [slice, strided_slice]
    inputs: [Input, starts, ends, strides]
    aliases:
      starts: [StartsTensor, StartsTensorList]
      ends: [EndsTensor, EndsTensorList]
      strides: [StridesTensor, StridesTensorList]
    ignores: [infer_flags]
    function: slice
  - paddle: [set_value]
    pir: [set_value_with_tensor]
    inputs: [Input, ValueTensor, starts, ends, strides]
    aliases: &assignment
      starts: [StartsTensorList]
      ends: [EndsTensorList]
      strides: [StepsTensorList, steps]
      decrease_axis: [decrease_axes]
    function: setSlice
  - pir: [set_value]
    inputs: [Input, starts, ends, strides]
    aliases: *assignment
    function: setSlice
  - { paddle: [flip], pir: [flip], function: flip }
  - paddle: [roll]
    pir: [roll]
    inputs: [X, shifts]
    aliases: { shifts: [ShiftsTensor] }
    function: roll
  - paddle: [gather, index_select]
    pir: [gather, index_select]
    inputs: [X, Index, axis]
    aliases: { axis: [Axis, dim] }
    ignores: [overwrite]
    function: gather
  - { paddle: [gather_nd], pir: [gather_nd], inputs: [X, Index], function: gatherNd }
  - paddle: [take_along_axis]
    pir: [take_along_axis]
    inputs: [Input, Index]
    outputs: [Result]
    aliases: { axis: [Axis] }
    onnx: GatherElements
    attributes: { axis: { from: axis, type: int } }
  - paddle: [put_along_axis]
    pir: [put_along_axis]
    inputs: [Input, Index, Value]
    outputs: [Result]
    aliases: { axis: [Axis], reduce: [Reduce], include_self: [Include_self] }
    function: putAlongAxis
  - paddle: [lookup_table, lookup_table_v2]
    pir: [embedding]
    inputs: [Ids, W]
    ignores: [sparse, is_sparse, remote_prefetch, grad_inplace, entry, table_class]
    function: embedding
  - paddle: [one_hot_v2]
    pir: [one_hot]
    inputs: [X, depth]
    aliases: { depth: [depth_tensor] }
    function: oneHot
  - { paddle: [tril_triu], pir: [tril, triu], since: 14, function: triangle }

  # Resizing
  - paddle: [nearest_interp, nearest_interp_v2]
    pir: [nearest_interp]
    inputs: [X, OutSize, SizeTensor, scale]
    aliases: { size: [SizeTensor, OutSize], scale: [Scale] }
    ignores: [out_d, align_mode]
    function: resizeNearest
  - paddle: [bilinear_interp, bilinear_interp_v2]
    pir: [bilinear_interp]
    inputs: [X, OutSize, SizeTensor, scale]
    aliases: { size: [SizeTensor, OutSize], scale: [Scale] }
    ignores: [out_d]
    function: resizeLinear
  - paddle: [grid_sampler]
    pir: [grid_sample]
    inputs: [X, Grid]
    outputs: [Output]
    since: 16
    function: gridSample

  # Refused
  - paddle: [lstm, gru, sequence_pool]
    refuse: it works on packed sequences of varying length that ONNX lacks
  - paddle: [multiclass_nms, multiclass_nms2, multiclass_nms3]
    pir: [multiclass_nms3]
    refuse: the suppression of ONNX would only approximate it
