import descriptor from '#generated/mindir.json';
import { mindir } from '#generated/mindir.js';
import { ProtobufSchema } from '../../io/protobuf/schema';

export type ModelProto = mindir.ModelProto.$Properties;
export type GraphProto = mindir.GraphProto.$Properties;
export type NodeProto = mindir.NodeProto.$Properties;
export type AttributeProto = mindir.AttributeProto.$Properties;
export type TensorProto = mindir.TensorProto.$Properties;
export type ValueInfoProto = mindir.ValueInfoProto.$Properties;

/** Starts an `op_type` that names a primitive, a graph or a value. */
export const REFERENCE = 'REF::';

export const { AttributeType } = mindir.AttributeProto;
export const { CompressionType } = mindir.TensorProto;

export function modelSchema(): ProtobufSchema {
  return new ProtobufSchema({
    descriptor,
    decoders: { mindir },
    nodeMessages: {
      'mindir.GraphProto': {},
      'mindir.NodeProto': {
        shared: ['opType', 'attribute', 'nodeAttr', 'primalAttr'],
        skipped: ['docString'],
      },
    },
    operationLists: ['mindir.GraphProto.node'],
    bulkFields: ['mindir.TensorProto.rawData'],
    namedIntegers: { 'mindir.TensorProto.dataType': 'mindir.TensorProto.DataType' },
    tolerantMessages: ['mindir.AttributeProto', 'mindir.TensorProto'],
  });
}
