// Nodes are nearly all that is decoded of a large model, and most of their attributes repeat.
import type { Reader } from 'protobufjs/light.js';
import { tensorflow } from '#generated/tensorflow.js';
import { SharedMessages, appended, expectEnd } from '../shared-messages';
import type { AttributeProto, FunctionProto, GraphProto, NodeProto } from './messages';

const NODE_OF = { graph: 0x0a, function: 0x1a } as const;
const Tag = { name: 0x0a, op: 0x12, input: 0x1a, device: 0x22, attr: 0x2a, debug: 0x32 } as const;
const EntryTag = { key: 0x0a, value: 0x12 } as const;

/** Decodes those fields of a node that are shown. Other messages are left to the generated code. */
export class NodeDecoder {
  private readonly entries = new SharedMessages({ decode: decodeEntry });

  /** A stretch of a graph's fields. */
  graph(reader: Reader): GraphProto {
    const { nodes, rest } = this.takeNodes(reader, NODE_OF.graph);
    return Object.assign(tensorflow.GraphDef.decode(rest), { node: nodes });
  }

  /** A stretch of a function's fields. */
  function(reader: Reader): FunctionProto {
    const { nodes, rest } = this.takeNodes(reader, NODE_OF.function);
    return Object.assign(tensorflow.FunctionDef.decode(rest), { nodeDef: nodes });
  }

  private takeNodes(reader: Reader, nodeTag: number): { nodes: NodeProto[]; rest: Buffer } {
    const nodes: NodeProto[] = [];
    const others: Uint8Array[] = [];
    while (reader.pos < reader.len) {
      const start = reader.pos;
      const tag = reader.tag();
      if (tag === nodeTag) nodes.push(this.node(reader, reader.size()));
      else others.push(reader.buf.subarray(start, reader.skipType(tag & 7).pos));
    }
    return { nodes, rest: Buffer.concat(others) };
  }

  private node(reader: Reader, length: number): NodeProto {
    const end = reader.pos + length;
    const attr: Record<string, AttributeProto> = {};
    const node: NodeProto = { name: null, op: null, input: null, device: null, attr };
    while (reader.pos < end) {
      const tag = reader.tag();
      if (tag === Tag.attr) {
        const { key, value } = this.entries.next(reader);
        if (key !== '__proto__') attr[key] = value;
      } else if (tag === Tag.name) node.name = reader.string();
      else if (tag === Tag.op) node.op = reader.string();
      else if (tag === Tag.input) node.input = appended(node.input, reader.string());
      else if (tag === Tag.device) node.device = reader.string();
      else if (tag === Tag.debug) {
        const { ExperimentalDebugInfo } = tensorflow.NodeDef;
        node.experimentalDebugInfo = ExperimentalDebugInfo.decode(reader, reader.size());
      } else reader.skipType(tag & 7);
    }
    expectEnd(reader, end);
    return node;
  }
}

function decodeEntry(reader: Reader, length: number): { key: string; value: AttributeProto } {
  const end = reader.pos + length;
  const entry = { key: '', value: {} };
  while (reader.pos < end) {
    const tag = reader.tag();
    if (tag === EntryTag.key) entry.key = reader.string();
    else if (tag === EntryTag.value)
      entry.value = tensorflow.AttrValue.decode(reader, reader.size());
    else reader.skipType(tag & 7);
  }
  expectEnd(reader, end);
  return entry;
}
