// Nearly all of a graph is attributes and descriptors that recur in operator after operator, and
// the generated decoder makes dozens of objects for each. Here each is decoded once, and shared.
import type Long from 'long';
import type { Reader } from 'protobufjs/light.js';
import { geir } from '#generated/geir.js';
import { WireType } from '../../io/protobuf/wire';
import type { AttrEntry, GraphDef, OpDef, TensorDescriptor } from './messages';

const delimited = (field: number): number => (field << 3) | WireType.delimited;
const varint = (field: number): number => (field << 3) | WireType.varint;

const OP_TAG = delimited(6);

/** The fields of an operator that are read. Most of the others only repeat its edges. */
const Tag = {
  name: delimited(1),
  type: delimited(2),
  input: delimited(5),
  attr: delimited(10),
  streamId: varint(22),
  inputDesc: delimited(33),
  outputDesc: delimited(34),
  subgraphName: delimited(35),
};
const LISTS_OF_NUMBERS: Partial<Record<number, 'inputI' | 'outputI' | 'workspaceBytes'>> = {
  28: 'inputI',
  29: 'outputI',
  31: 'workspaceBytes',
};

/** Longer messages are seldom repeated. */
const LONGEST_SHARED = 1024;

/** For one file. What it gives must not be changed. */
export class GraphDecoder {
  private readonly entries = new Shared<AttrEntry>(geir.AttrEntry);
  private readonly descriptors = new Shared<TensorDescriptor>(geir.TensorDescriptor);

  /** A stretch of a graph's fields. The few that are not operators are left to the generated code. */
  graph(reader: Reader): GraphDef {
    const ops: OpDef[] = [];
    const others: Uint8Array[] = [];
    while (reader.pos < reader.len) {
      const start = reader.pos;
      const tag = reader.uint32();
      if (tag === OP_TAG) {
        ops.push(this.operator(reader, reader.uint32() + reader.pos));
      } else {
        reader.skipType(tag & 7);
        others.push(reader.buf.subarray(start, reader.pos));
      }
    }
    const graph: GraphDef = geir.GraphDef.decode(readerLike(reader, Buffer.concat(others)));
    graph.op = ops;
    return graph;
  }

  operator(reader: Reader, end = reader.len): OpDef {
    const op: OpDef = {};
    while (reader.pos < end) this.addField(op, reader.uint32(), reader);
    if (reader.pos > end) throw new RangeError('a field runs past the end of its operator');
    return op;
  }

  private addField(op: OpDef, tag: number, reader: Reader): void {
    if (tag === Tag.attr) (op.attr ??= []).push(this.entries.next(reader));
    else if (tag === Tag.input) (op.input ??= []).push(reader.string());
    else if (tag === Tag.inputDesc) (op.inputDesc ??= []).push(this.descriptors.next(reader));
    else if (tag === Tag.outputDesc) (op.outputDesc ??= []).push(this.descriptors.next(reader));
    else if (tag === Tag.name) op.name = reader.string();
    else if (tag === Tag.type) op.type = reader.string();
    else if (tag === Tag.streamId) op.streamId = reader.int64() as Long;
    else if (tag === Tag.subgraphName) (op.subgraphName ??= []).push(reader.string());
    else addNumbersOrSkip(op, tag, reader);
  }
}

/** The schema's own kind of reader, which keeps names that are not UTF-8 distinct. */
function readerLike(reader: Reader, bytes: Buffer): Reader {
  return new (reader.constructor as typeof Reader)(bytes);
}

function addNumbersOrSkip(op: OpDef, tag: number, reader: Reader): void {
  const [field, wireType] = [LISTS_OF_NUMBERS[tag >>> 3], tag & 7];
  if (field && wireType === WireType.varint) {
    (op[field] ??= []).push(reader.int64() as Long);
  } else if (field && wireType === WireType.delimited) {
    const end = reader.uint32() + reader.pos;
    while (reader.pos < end) (op[field] ??= []).push(reader.int64() as Long);
  } else {
    reader.skipType(wireType);
  }
}

/** Decodes messages of one type, and gives the same object for the same bytes. */
class Shared<Message> {
  private readonly byBytes = new Map<string, Message>();

  constructor(private readonly type: { decode(reader: Reader, length: number): Message }) {}

  next(reader: Reader): Message {
    const length = reader.uint32();
    if (length > LONGEST_SHARED) return this.type.decode(reader, length);
    const start = reader.pos;
    reader.skip(length);
    const bytes = (reader.buf as Buffer).toString('latin1', start, reader.pos);
    let message = this.byBytes.get(bytes);
    if (!message) {
      reader.pos = start;
      this.byBytes.set(bytes, (message = this.type.decode(reader, length)));
    }
    return message;
  }
}
