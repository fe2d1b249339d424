import descriptor from '#generated/tensorflow.json';
import { tensorflow } from '#generated/tensorflow.js';
import { ProtobufSchema } from '../../io/protobuf/schema';

export type SavedModelProto = tensorflow.SavedModel.$Properties;
export type MetaGraphProto = tensorflow.MetaGraphDef.$Properties;
export type SignatureProto = tensorflow.SignatureDef.$Properties;
export type TensorInfoProto = tensorflow.TensorInfo.$Properties;
export type GraphProto = tensorflow.GraphDef.$Properties;
export type FunctionProto = tensorflow.FunctionDef.$Properties;
export type NodeProto = tensorflow.NodeDef.$Properties;
export type AttributeProto = tensorflow.AttrValue.$Properties;
export type DefinitionProto = tensorflow.OpDef.$Properties;
export type ArgumentProto = tensorflow.OpDef.ArgDef.$Properties;
export type TensorProto = tensorflow.TensorProto.$Properties;
export type ShapeProto = tensorflow.TensorShapeProto.$Properties;
export type BundleHeaderProto = tensorflow.BundleHeaderProto.$Properties;
export type BundleEntryProto = tensorflow.BundleEntryProto.$Properties;
export type ObjectGraphProto = tensorflow.TrackableObjectGraph.$Properties;

export const { BundleEntryProto: BundleEntry, BundleHeaderProto: BundleHeader } = tensorflow;
export const { DataType, TrackableObjectGraph } = tensorflow;
export const { Endianness } = tensorflow.BundleHeaderProto;

const TENSOR_DATA = [
  'tensorContent',
  'floatVal',
  'doubleVal',
  'halfVal',
  'intVal',
  'int64Val',
  'uint32Val',
  'uint64Val',
  'boolVal',
  'stringVal',
  'scomplexVal',
  'dcomplexVal',
  'float8Val',
];

export function modelSchema(): ProtobufSchema {
  return new ProtobufSchema({
    descriptor,
    decoders: { tensorflow },
    nodeMessages: {
      'tensorflow.GraphDef': {},
      'tensorflow.FunctionDef': {},
      'tensorflow.NodeDef': { shared: ['op', 'device', 'attr'], skipped: ['experimentalType'] },
    },
    operationLists: ['tensorflow.GraphDef.node', 'tensorflow.FunctionDef.nodeDef'],
    bulkFields: [
      ...TENSOR_DATA.map((field) => `tensorflow.TensorProto.${field}`),
      'tensorflow.GraphDef.debugInfo',
    ],
    tolerantMessages: ['tensorflow.AttrValue', 'tensorflow.TensorProto'],
  });
}
