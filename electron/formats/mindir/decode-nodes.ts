// Nodes are nearly all that is decoded of a large model, and their types and notes repeat.
import type { Reader } from 'protobufjs/light.js';
import { mindir } from '#generated/mindir.js';
import { SharedMessages, appended, expectEnd } from '../shared-messages';
import type { AttributeProto, GraphProto, NodeProto } from './messages';

const NODE_OF_GRAPH = 0x0a;
const Tag = {
  input: 0x0a,
  output: 0x12,
  name: 0x1a,
  opType: 0x22,
  attribute: 0x2a,
  domain: 0x3a,
  nodeAttr: 0x42,
  primalAttr: 0x4a,
} as const;

/** Decodes those fields of a node that are shown. */
export class NodeDecoder {
  private readonly attributes = new SharedMessages<AttributeProto>(mindir.AttributeProto);

  /** A stretch of a graph's fields. What follows its nodes is left to the generated code. */
  graph(reader: Reader): GraphProto {
    const nodes: NodeProto[] = [];
    while (reader.buf[reader.pos] === NODE_OF_GRAPH) {
      reader.pos++;
      nodes.push(this.node(reader, reader.size()));
    }
    const graph: GraphProto = mindir.GraphProto.decode(reader);
    graph.node = nodes.concat(graph.node ?? []);
    return graph;
  }

  private node(reader: Reader, length: number): NodeProto {
    const end = reader.pos + length;
    const node: NodeProto = {
      input: null,
      output: null,
      name: null,
      opType: null,
      attribute: null,
      domain: null,
      nodeAttr: null,
      primalAttr: null,
    };
    const { attributes } = this;
    while (reader.pos < end) {
      const tag = reader.tag();
      if (tag === Tag.input) node.input = appended(node.input, reader.string());
      else if (tag === Tag.output) node.output = appended(node.output, reader.string());
      else if (tag === Tag.name) node.name = reader.string();
      else if (tag === Tag.opType) node.opType = reader.string();
      else if (tag === Tag.domain) node.domain = reader.string();
      else if (tag === Tag.attribute)
        node.attribute = appended(node.attribute, attributes.next(reader));
      else if (tag === Tag.nodeAttr)
        node.nodeAttr = appended(node.nodeAttr, attributes.next(reader));
      else if (tag === Tag.primalAttr)
        node.primalAttr = appended(node.primalAttr, attributes.next(reader));
      else reader.skipType(tag & 7);
    }
    expectEnd(reader, end);
    return node;
  }
}
