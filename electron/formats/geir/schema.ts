import type { Reader } from 'protobufjs/light.js';
import descriptor from '#generated/geir.json';
import { geir } from '#generated/geir.js';
import { ProtobufSchema } from '../../io/protobuf/schema';
import { GraphDecoder } from './decode-graph';

/** Each file gets its own, since its decoder remembers what it has seen. */
export function newSchema(): ProtobufSchema {
  const decoder = new GraphDecoder();
  const GraphDef = { decode: (reader: Reader) => decoder.graph(reader) };
  const OpDef = { decode: (reader: Reader) => decoder.operator(reader) };
  return new ProtobufSchema({
    descriptor,
    decoders: { geir: { ...geir, GraphDef, OpDef } },
    operationLists: ['geir.GraphDef.op'],
    bulkFields: ['geir.TensorDef.data', 'geir.AttrDef.bt'],
    tolerantMessages: ['geir.AttrEntry'],
    namedIntegers: { 'geir.TensorDescriptor.dtype': 'geir.DataType' },
  });
}
