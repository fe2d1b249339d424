// The layout of .pte programs and of the .ptd files that may hold their weights.
import {
  bool,
  bytes,
  float64,
  int32,
  int64,
  int8,
  size64,
  string,
} from '../../io/flatbuffers/schema';
import {
  table,
  uint32,
  uint8,
  union,
  unread,
  vector,
  type Decoded,
} from '../../io/flatbuffers/schema';
import type { ElementType } from '../../model/element-type';

export const STATIC_SHAPE = 0;
export const EXTERNAL_TENSOR = 1;
export const PAYLOAD_IN_SEGMENT = 1;

/** The quantized types are stored as the integers that they are. */
export const SCALAR_TYPES: Partial<Record<number, ElementType>> = {
  0: 'uint8',
  1: 'int8',
  2: 'int16',
  3: 'int32',
  4: 'int64',
  5: 'float16',
  6: 'float32',
  7: 'float64',
  11: 'bool',
  12: 'int8',
  13: 'uint8',
  14: 'int32',
  15: 'bfloat16',
  22: 'uint16',
  23: 'float8_e5m2',
  24: 'float8_e4m3fn',
  25: 'float8_e5m2fnuz',
  26: 'float8_e4m3fnuz',
  27: 'uint16',
  28: 'uint32',
  29: 'uint64',
};

const TENSOR = table({
  scalarType: int8,
  storageOffset: unread,
  sizes: vector(int32),
  dimOrder: vector(uint8),
  requiresGrad: unread,
  dataBuffer: uint32,
  allocation: table({ arena: uint32, offsetLow: uint32, offsetHigh: uint32 }),
  layout: unread,
  dynamism: int8,
  extra: table({ mutableSegment: size64, name: string, location: int8 }),
});

/** The items of the lists of integers and of tensors are indexes of other values. */
const VALUE = table({
  content: union({
    Null: table({}),
    Int: table({ value: int64 }),
    Bool: table({ value: bool }),
    Double: table({ value: float64 }),
    Tensor: TENSOR,
    String: table({ value: string }),
    IntList: table({ items: vector(int64) }),
    DoubleList: table({ values: vector(float64) }),
    BoolList: table({ values: vector(bool) }),
    TensorList: table({ items: vector(int32) }),
    OptionalTensorList: table({ items: vector(int32) }),
  }),
});

const INSTRUCTION = table({
  call: union({
    KernelCall: table({ operator: int32, args: vector(int32) }),
    DelegateCall: table({ delegate: int32, args: vector(int32) }),
    MoveCall: table({ from: int32, to: int32 }),
    JumpFalseCall: table({ condition: int32, destination: int32 }),
    FreeCall: table({ value: int32 }),
  }),
});

const FRAME = table({ file: string, line: int32, function: string, code: string });

const CHAIN = table({
  inputs: unread,
  outputs: unread,
  instructions: vector(INSTRUCTION, 'operations'),
  stackTraces: vector(table({ frames: vector(FRAME) })),
});

const DELEGATE = table({
  id: string,
  payload: table({ location: int8, index: uint32 }),
  specs: vector(table({ key: string, value: bytes })),
});

const METHOD = table({
  name: string,
  containers: unread,
  values: vector(VALUE),
  inputs: vector(int32),
  outputs: vector(int32),
  chains: vector(CHAIN),
  operators: vector(table({ name: string, overload: string })),
  delegates: vector(DELEGATE),
  arenaSizes: vector(int64),
});

const SEGMENT = table({ offset: size64, size: size64 });
const NAMED_DATA = table({ key: string, segment: uint32 });
const SUBSEGMENTS = table({ segment: uint32, offsets: vector(size64) });

export const PROGRAM = table({
  version: uint32,
  methods: vector(METHOD),
  constantBuffers: vector(table({ data: bytes })),
  inlinePayloads: vector(table({ data: bytes })),
  segments: vector(SEGMENT),
  constants: SUBSEGMENTS,
  mutableData: vector(SUBSEGMENTS),
  namedData: vector(NAMED_DATA),
});

export const TENSOR_FILE = table({
  version: uint32,
  segments: vector(SEGMENT),
  namedData: vector(NAMED_DATA),
});

export type ProgramTable = Decoded<typeof PROGRAM>;
export type MethodTable = Decoded<typeof METHOD>;
export type ChainTable = Decoded<typeof CHAIN>;
export type DelegateTable = Decoded<typeof DELEGATE>;
export type TensorTable = Decoded<typeof TENSOR>;
export type ValueTable = Decoded<typeof VALUE>['content'];
export type Call = Decoded<typeof INSTRUCTION>['call'];
