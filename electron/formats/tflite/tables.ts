// The layout of a .tflite file, schema version 3.
import { bool, bytesOf, float32, int32, int64, int8, size64 } from '../../io/flatbuffers/schema';
import { string, table, uint16, uint32, uint8, union } from '../../io/flatbuffers/schema';
import { unread, vector, type Decoded } from '../../io/flatbuffers/schema';
import { extent, sampled } from './field-types';
import { OPTIONS, OPTIONS_2 } from './option-tables';

/** The scales and zero points of blocks are other tensors of the subgraph. */
const BLOCKS = { scales: int32, zeroPoints: int32, blockSize: int32 };

const QUANTIZATION = table({
  min: sampled(float32),
  max: sampled(float32),
  scale: sampled(float32),
  zeroPoint: sampled(int64),
  details: union({
    custom: table({}),
    'by block': table(BLOCKS),
    'by several axes': table({ ...BLOCKS, axes: vector(int32) }),
  }),
  axis: int32,
});

const INDEXES = union({
  int32: table({ bytes: bytesOf(int32) }),
  uint16: table({ bytes: bytesOf(uint16) }),
  uint8: table({ bytes: bytesOf(uint8) }),
});

const SPARSITY = table({
  traversalOrder: vector(int32),
  blockMap: vector(int32),
  levels: vector(table({ isSparse: bool, denseSize: int32, segments: INDEXES, indices: INDEXES })),
});

const TENSOR = table({
  shape: vector(int32),
  type: int8,
  buffer: uint32,
  name: string,
  quantization: QUANTIZATION,
  isVariable: bool,
  sparsity: SPARSITY,
  shapeSignature: vector(int32),
  hasRank: bool,
  variantTensors: unread,
  externalBuffer: uint32,
});

const OPERATOR = table({
  code: uint32,
  inputs: vector(int32),
  outputs: vector(int32),
  options: OPTIONS,
  customOptions: extent,
  customOptionsFormat: unread,
  mutatingVariableInputs: unread,
  intermediates: vector(int32),
  customOptionsOffset: size64,
  customOptionsSize: size64,
  options2: OPTIONS_2,
});

const SUBGRAPH = table({
  tensors: vector(TENSOR),
  inputs: vector(int32),
  outputs: vector(int32),
  operators: vector(OPERATOR, 'operations'),
  name: string,
});

const OPERATOR_CODE = table({
  oldBuiltin: int8,
  custom: string,
  version: { ...int32, absent: 1 },
  builtin: int32,
});

const ALIASES = vector(table({ name: string, tensor: uint32 }));

const SIGNATURE = table({
  inputs: ALIASES,
  outputs: ALIASES,
  key: string,
  tag: unread,
  subgraph: uint32,
});

export const MODEL = table({
  version: uint32,
  codes: vector(OPERATOR_CODE),
  subgraphs: vector(SUBGRAPH),
  description: string,
  buffers: vector(table({ data: extent, offset: size64, size: size64 })),
  metadataBuffers: unread,
  metadata: vector(table({ name: string, buffer: uint32 })),
  signatures: vector(SIGNATURE),
  externalFiles: vector(table({ name: string })),
  externalBuffers: vector(
    table({ id: uint32, file: uint32, offset: size64, size: size64, packing: string }),
  ),
});

/** The FlatBuffer in the metadata entry `TFLITE_METADATA`. */
export const MODEL_CARD = table({
  name: string,
  description: string,
  version: string,
  subgraphs: unread,
  author: string,
  license: string,
});

export type ModelTable = Decoded<typeof MODEL>;
export type SubgraphTable = Decoded<typeof SUBGRAPH>;
export type SignatureTable = Decoded<typeof SIGNATURE>;
export type OperatorEntry = Decoded<typeof OPERATOR>;
export type OperatorCode = Decoded<typeof OPERATOR_CODE>;
export type TensorTable = Decoded<typeof TENSOR>;
export type QuantizationTable = Decoded<typeof QUANTIZATION>;
export type SparsityTable = Decoded<typeof SPARSITY>;
