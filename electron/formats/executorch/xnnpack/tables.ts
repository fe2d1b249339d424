// The layout of an XNNPACK delegate's graph. A node's fields keep the names that XNNPACK gives them,
// since they are shown; those that end in `_id` refer to values.
import {
  bytes,
  bytesOf,
  float32,
  int16,
  int32,
  size64,
  string,
  table,
} from '../../../io/flatbuffers/schema';
import { uint32, union, unread, vector, type Decoded } from '../../../io/flatbuffers/schema';
import type { ElementType } from '../../../model/element-type';

export const NO_VALUE = 0xffffffff;

/** Four-bit weights are packed into unsigned halves of bytes. */
export const DATA_TYPES: Partial<Record<number, ElementType>> = {
  1: 'float32',
  2: 'float16',
  3: 'int8',
  4: 'uint8',
  5: 'int32',
  6: 'int8',
  7: 'int32',
  8: 'uint4',
  9: 'int8',
  10: 'uint4',
  11: 'int8',
  12: 'int32',
  13: 'float32',
  14: 'bfloat16',
};

/** Fields that are each a uint32, from their names. */
function numbers(names: string): Record<string, typeof uint32> {
  return Object.fromEntries(names.split(' ').map((name) => [name, uint32]));
}

const list = vector(uint32);
const oneToOne = numbers('input_id output_id flags');
const padding = numbers('padding_top padding_right padding_bottom padding_left');

const UNARY = table(oneToOne);
const BINARY = table(numbers('input1_id input2_id output_id flags'));
const CONCATENATION = table(
  numbers('axis input1_id input2_id input3_id input4_id output_id flags input5_id'),
);
const CONVOLUTION = table({
  ...padding,
  ...numbers('kernel_height kernel_width subsampling_height subsampling_width'),
  ...numbers('dilation_height dilation_width group_input_channels group_output_channels groups'),
  ...numbers('adjustment_height adjustment_width input1_id filter_id bias_id output_id flags'),
});
const POOLING = table({
  ...padding,
  ...numbers(
    'pooling_height pooling_width stride_height stride_width dilation_height dilation_width',
  ),
  ...oneToOne,
});

const NODE = table({
  content: union({
    XNNAdd: BINARY,
    XNNFullyConnected: table(numbers('input1_id filter_id bias_id output_id flags')),
    XNNSoftmax: UNARY,
    XNNSigmoid: UNARY,
    XNNStaticTranspose: table({ num_dims: unread, perm: list, ...oneToOne }),
    XNNClamp: UNARY,
    XNNConv2d: CONVOLUTION,
    XNNDiv: BINARY,
    XNNStaticResizeBilinear2D: table({ ...numbers('new_height new_width'), ...oneToOne }),
    XNNStaticConstantPad: table({
      pre_paddings: list,
      post_paddings: list,
      padding_value: float32,
      ...oneToOne,
    }),
    XNNAvgPooling2d: POOLING,
    XNNMinimum: BINARY,
    XNNDepthwiseConv2d: CONVOLUTION,
    XNNMaxPooling2d: POOLING,
    XNNMultiply: BINARY,
    XNNSubtract: BINARY,
    XNNFloor: UNARY,
    XNNConvert: UNARY,
    XNNGlobalAvgPooling2d: UNARY,
    XNNStaticReshape: table({ num_dims: unread, new_shape: list, ...oneToOne }),
    XNNArgMaxPooling2d: table({
      ...padding,
      ...numbers('pooling_height pooling_width input_id output_value_id output_index_id flags'),
    }),
    XNNSquareRoot: UNARY,
    XNNCeiling: UNARY,
    XNNHardswish: UNARY,
    XNNLeakyReLU: table({ negative_slope: float32, ...oneToOne }),
    XNNMaximum: BINARY,
    XNNNegate: UNARY,
    XNNSquare: UNARY,
    XNNELU: table({ alpha: float32, ...oneToOne }),
    XNNAbs: UNARY,
    XNNPReLU: BINARY,
    XNNConcatenate2: CONCATENATION,
    XNNConcatenate3: CONCATENATION,
    XNNConcatenate4: CONCATENATION,
    XNNStaticSlice: table({ num_dims: unread, offsets: list, sizes: list, ...oneToOne }),
    XNNScaledDotProductAttention: table(
      numbers('query_id key_id value_id scale_id mask_id output_id flags'),
    ),
    XNNBatchMatrixMultiply: BINARY,
    XNNConcatenate5: CONCATENATION,
    XNNConvTranspose2d: CONVOLUTION,
    XNNReciprocalSquareRoot: UNARY,
    XNNLog: UNARY,
    XNNGelu: UNARY,
    XNNTanh: UNARY,
    XNNExp: UNARY,
    XNNSin: UNARY,
    XNNCopy: UNARY,
    XNNCos: UNARY,
  }),
  debugHandle: uint32,
  bounds: table({ output_min: float32, output_max: float32 }),
});

const TENSOR = table({
  dataType: int16,
  rank: unread,
  dims: list,
  constant: uint32,
  externalId: uint32,
  flags: unread,
  id: uint32,
});

const VALUE = table({
  content: union({
    plain: TENSOR,
    quantized: table({
      tensor: TENSOR,
      quantization: union({
        'by channel': table({
          scales: bytesOf(float32),
          channelAxis: int32,
          scaleConstant: uint32,
        }),
        'by tensor': table({ scale: float32, zeroPoint: int32 }),
        'by token, while running': table({}),
        'by group': table({
          scales: bytesOf(float32),
          channelAxis: int32,
          groupSize: int32,
          narrowScales: unread,
          scaleConstant: uint32,
        }),
      }),
    }),
  }),
});

export const GRAPH = table({
  version: string,
  nodes: vector(NODE, 'operations'),
  values: vector(VALUE),
  externalCount: unread,
  inputs: list,
  outputs: list,
  constantBuffers: vector(table({ data: bytes })),
  bufferSizes: unread,
  constants: vector(table({ offset: size64, size: size64, key: string })),
});

export type GraphTable = Decoded<typeof GRAPH>;
export type NodeTable = Decoded<typeof NODE>;
export type TensorTable = Decoded<typeof TENSOR>;
export type ValueTable = Decoded<typeof VALUE>['content'];
