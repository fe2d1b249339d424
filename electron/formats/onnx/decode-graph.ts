// Nodes are nearly all that is decoded of a large model, and most of the cost of that is memory:
// the generated decoder gives each message a spare array for every repeated field. So plain nodes
// are decoded here, compactly, and all else is left to the generated code.
import type { Reader } from 'protobufjs/light.js';
import { onnx } from '#generated/onnx.js';
import type { AttributeProto, GraphProto, NodeProto } from './messages';

/** The one-byte tags of the length-delimited fields that are read here. */
const Tag = {
  node: 0x0a,
  input: 0x0a,
  output: 0x12,
  name: 0x1a,
  opType: 0x22,
  attribute: 0x2a,
  domain: 0x3a,
} as const;

/** Longer runs of attributes are seldom repeated. */
const LONGEST_SHARED = 512;

/** Decodes a stretch of a graph's fields. Nodes with equal attributes share one list of them. */
export function decodeGraph(reader: Reader): GraphProto {
  const decoder = new NodeDecoder(reader);
  const nodes: NodeProto[] = [];
  while (reader.buf[reader.pos] === Tag.node) nodes.push(decoder.next());
  const graph: GraphProto = onnx.GraphProto.decode(reader);
  graph.node = nodes.concat(graph.node ?? []);
  return graph;
}

class NodeDecoder {
  private readonly attributesByBytes = new Map<string, AttributeProto[]>();

  constructor(private readonly reader: Reader) {}

  next(): NodeProto {
    const { reader } = this;
    const length = this.fieldLength();
    const start = reader.pos;
    const node = this.plainNode(start + length);
    if (reader.pos === start + length) return node;
    reader.pos = start;
    return onnx.NodeProto.decode(reader, length);
  }

  /** Stops short of `end` at a field that is rare, or out of the usual order. */
  private plainNode(end: number): NodeProto {
    return {
      input: this.strings(Tag.input, end),
      output: this.strings(Tag.output, end),
      name: this.string(Tag.name, end),
      opType: this.string(Tag.opType, end),
      attribute: this.attributes(end),
      domain: this.string(Tag.domain, end),
    };
  }

  private string(tag: number, end: number): string | null {
    if (!this.isAt(tag, end)) return null;
    this.reader.pos++;
    return this.reader.string();
  }

  /** Array literals have no spare room, as an array that was pushed to has. */
  private strings(tag: number, end: number): string[] | null {
    const first = this.string(tag, end);
    if (first === null) return null;
    const second = this.string(tag, end);
    if (second === null) return [first];
    const all = [first, second];
    for (let next; (next = this.string(tag, end)) !== null;) all.push(next);
    return all;
  }

  private attributes(end: number): AttributeProto[] | null {
    const { reader } = this;
    const start = reader.pos;
    while (this.isAt(Tag.attribute, end)) reader.skip(this.fieldLength());
    const length = reader.pos - start;
    if (length === 0) return null;
    if (length > LONGEST_SHARED) return this.decodeAttributes(start);

    const bytes = (reader.buf as Buffer).toString('latin1', start, reader.pos);
    let attributes = this.attributesByBytes.get(bytes);
    if (!attributes) this.attributesByBytes.set(bytes, (attributes = this.decodeAttributes(start)));
    return attributes;
  }

  /** Those from `start` to where the reader stands, as a node that has nothing else. */
  private decodeAttributes(start: number): AttributeProto[] {
    const length = this.reader.pos - start;
    this.reader.pos = start;
    return onnx.NodeProto.decode(this.reader, length).attribute;
  }

  private isAt(tag: number, end: number): boolean {
    return this.reader.pos < end && this.reader.buf[this.reader.pos] === tag;
  }

  private fieldLength(): number {
    this.reader.pos++;
    return this.reader.size();
  }
}
