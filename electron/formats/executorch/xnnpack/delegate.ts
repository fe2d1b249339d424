import { prefixOf, sliceSource, type ByteSource } from '../../../io/byte-source';
import { readRoot } from '../../../io/flatbuffers/schema';
import type { Context, Payload } from '../context';
import { itemOf } from '../storage';
import { GraphReader } from './graph';
import { GRAPH } from './tables';

const HEADER = {
  magic: 'XH00',
  length: 30,
  graphOffset: 10,
  graphSize: 14,
  dataOffset: 18,
  dataSize: 22,
};

export function openXnnpack({ builder, storage }: Context, payload: ByteSource): Payload {
  const { flatBuffer, data } = split(payload);
  const table = readRoot(flatBuffer, GRAPH);

  function constant(index: number): ByteSource {
    if (table.constants.length === 0) return itemOf(table.constantBuffers, index, 'constant').data;
    const { offset, size, key } = itemOf(table.constants, index, 'constant');
    return key ? storage.namedData(key) : sliceSource(data, offset, size);
  }
  return {
    outputCount: table.outputs.length,
    embed(parent) {
      const graph = builder.addGraph({ name: 'graph', note: 'XNNPACK', parent });
      new GraphReader(builder, graph, table, constant).read();
      return [];
    },
  };
}

/** Older payloads have no header, and keep their constants in the FlatBuffer. */
function split(payload: ByteSource): { flatBuffer: ByteSource; data: ByteSource } {
  const header = prefixOf(payload, HEADER.length);
  if (header.length < HEADER.length || header.toString('latin1', 4, 8) !== HEADER.magic) {
    return { flatBuffer: payload, data: sliceSource(payload, 0, 0) };
  }
  const dataSize = Number(header.readBigUInt64LE(HEADER.dataSize));
  return {
    flatBuffer: sliceSource(
      payload,
      header.readUInt32LE(HEADER.graphOffset),
      header.readUInt32LE(HEADER.graphSize),
    ),
    data: sliceSource(payload, dataSize > 0 ? header.readUInt32LE(HEADER.dataOffset) : 0, dataSize),
  };
}
