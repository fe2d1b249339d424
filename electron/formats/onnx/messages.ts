import descriptor from '#generated/onnx.json';
import { onnx } from '#generated/onnx.js';
import { ProtobufSchema } from '../../io/protobuf/schema';

export type ModelProto = onnx.ModelProto.$Properties;
export type GraphProto = onnx.GraphProto.$Properties;
export type FunctionProto = onnx.FunctionProto.$Properties;
export type NodeProto = onnx.NodeProto.$Properties;
export type AttributeProto = onnx.AttributeProto.$Properties;
export type TensorProto = onnx.TensorProto.$Properties;
export type SparseTensorProto = onnx.SparseTensorProto.$Properties;
export type ValueInfoProto = onnx.ValueInfoProto.$Properties;
export type TypeProto = onnx.TypeProto.$Properties;
export type TensorShapeProto = onnx.TensorShapeProto.$Properties;
export type OpsetProto = onnx.OperatorSetIdProto.$Properties;
export type EntryProto = onnx.StringStringEntryProto.$Properties;

export const { AttributeType } = onnx.AttributeProto;
export const { DataLocation } = onnx.TensorProto;

export const DATA_FIELDS = [
  'rawData',
  'floatData',
  'doubleData',
  'int32Data',
  'int64Data',
  'uint64Data',
  'stringData',
] as const;

export const schema = new ProtobufSchema({
  descriptor,
  decoders: { onnx },
  operationLists: ['onnx.GraphProto.node', 'onnx.FunctionProto.node'],
  bulkFields: [
    ...DATA_FIELDS.map((field) => `onnx.TensorProto.${field}`),
    ...['node', 'initializer', 'valueInfo'].map((field) => `onnx.GraphProto.${field}`),
    'onnx.FunctionProto.node',
  ],
  tolerantMessages: ['onnx.AttributeProto', 'onnx.TensorProto', 'onnx.ValueInfoProto'],
  // These fields were enums once, and texts of that time say `elem_type: FLOAT`.
  namedIntegers: {
    'onnx.TensorProto.dataType': 'onnx.TensorProto.DataType',
    'onnx.TypeProto.Tensor.elemType': 'onnx.TensorProto.DataType',
    'onnx.TypeProto.Map.keyType': 'onnx.TensorProto.DataType',
  },
});
