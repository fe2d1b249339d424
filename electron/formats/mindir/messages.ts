import descriptor from '#generated/mindir.json';
import { mindir } from '#generated/mindir.js';
import { ProtobufSchema } from '../../io/protobuf/schema';
import { NodeDecoder } from './decode-nodes';

export type ModelProto = mindir.ModelProto.$Properties;
export type GraphProto = mindir.GraphProto.$Properties;
export type NodeProto = mindir.NodeProto.$Properties;
export type PrimitiveProto = mindir.PrimitiveProto.$Properties;
export type AttributeProto = mindir.AttributeProto.$Properties;
export type TensorProto = mindir.TensorProto.$Properties;
export type ValueInfoProto = mindir.ValueInfoProto.$Properties;

/** Starts an `op_type` that names a primitive, a graph or a value. */
export const REFERENCE = 'REF::';

export const { AttributeType } = mindir.AttributeProto;
export const { CompressionType } = mindir.TensorProto;

/** One for each file that is read, since its decoder remembers what it has seen. */
export function modelSchema(): ProtobufSchema {
  const decoder = new NodeDecoder();
  return new ProtobufSchema({
    descriptor,
    decoders: { mindir: { ...mindir, GraphProto: { decode: decoder.graph.bind(decoder) } } },
    operationLists: ['mindir.GraphProto.node'],
    bulkFields: ['mindir.TensorProto.rawData'],
    namedIntegers: { 'mindir.TensorProto.dataType': 'mindir.TensorProto.DataType' },
    tolerantMessages: ['mindir.AttributeProto', 'mindir.TensorProto'],
  });
}
