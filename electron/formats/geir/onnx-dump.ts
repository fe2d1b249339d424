// A ge_onnx dump borrows ONNX's messages, and flattens all else of an operator into attributes.
// This puts the operators together again.
import protobuf from 'protobufjs/light.js';
import type Long from 'long';
import descriptor from '#generated/onnx.json';
import { onnx } from '#generated/onnx.js';
import { decodeMessage, type DecodingNotes, type SkippedField } from '../../io/protobuf/decode';
import { ProtobufSchema } from '../../io/protobuf/schema';
import type { ModelInput } from '../format';
import type { AttributeProto, GraphProto, ModelProto, NodeProto } from '../onnx/messages';
import { CONTROL, parseLink, textOf, type AttrDef, type AttrEntry } from './messages';
import type { Contents, GraphDef, OpDef, TensorDef, TensorDescriptor } from './messages';
import { dataTypeNamed } from './types';

/** Unlike a real ONNX model, a dump has its weights in string attributes. */
const schema = new ProtobufSchema({
  descriptor,
  decoders: { onnx },
  operationLists: ['onnx.GraphProto.node'],
  bulkFields: ['onnx.AttributeProto.s'],
});

const { AttributeType } = onnx.AttributeProto;
const ZERO = protobuf.util.LongBits.zero.toLong() as Long;

/** `output_desc_shape:0` */
const OF_PORT = /^(input|output)_desc_(.+):(\d{1,5})$/;
/** `value_desc_shape` and `value_data`, which some versions end with a colon. */
const OF_TENSOR = /^(.+?)_(?:desc_(dtype|shape|layout|device_type)|data):?$/;
/** Fields of an operator that are not shown. Most only repeat its edges. */
const UNUSED = /^(?:(?:in|out)put_desc_nums|input_name|(?:src|dst)_(?:name|index)|id|workspace)$/;

const LISTS_OF_OPERATOR = new Map<string, 'inputI' | 'outputI' | 'workspaceBytes'>([
  ['input_i', 'inputI'],
  ['output_i', 'outputI'],
  ['workspace_bytes', 'workspaceBytes'],
]);

/** These fields of a descriptor have a place among its attributes. */
const DESCRIPTOR_ATTRIBUTES = new Map([
  ['origin_shape', 'origin_shape'],
  ['origin_layout', 'origin_format'],
  ['origin_dtype', 'origin_data_type'],
]);

export function readOnnxDump(input: ModelInput): Contents {
  const { message, notes, warnings } = decodeMessage<ModelProto>(input, schema, 'onnx.ModelProto');
  const restorer = new Restorer(notes);
  return { model: { graph: [restorer.graph(message.graph ?? {})] }, notes: restorer, warnings };
}

class Restorer {
  /** The attribute that holds each tensor's data. */
  private readonly holders = new Map<object, AttributeProto>();

  constructor(private readonly notes: DecodingNotes) {}

  skipped<T extends object>(message: T, field: keyof T & string): SkippedField<T> | undefined {
    const holder = this.holders.get(message);
    const skipped = holder && this.notes.skipped(holder, 's');
    return skipped && { ...skipped, decode: () => ({ [field]: skipped.decode().s }) as T };
  }

  damage(): undefined {
    return undefined;
  }

  graph({ name, node, output }: GraphProto): GraphDef {
    return {
      name,
      op: (node ?? []).map((each) => this.operator(each)),
      output: (output ?? []).map((each) => {
        const { producer, port } = parseLink(each.name ?? '');
        return `${producer}:${port}`;
      }),
    };
  }

  private operator({ name, opType, input, output, attribute }: NodeProto): OpDef {
    const results = (output ?? []).filter((text) => parseLink(text).port !== CONTROL);
    const ports = {
      input: [] as TensorDescriptor[],
      output: results.map((): TensorDescriptor => ({})),
    };
    const op: OpDef = {
      name,
      type: opType?.replace(/^ge:/, ''),
      input,
      inputDesc: ports.input,
      outputDesc: ports.output,
    };
    const attrs = new Map<string, AttrDef>();
    for (const each of attribute ?? []) {
      const key = each.name ?? '';
      const [, side, field, port] = OF_PORT.exec(key) ?? [];
      const list = LISTS_OF_OPERATOR.get(key);
      if (side) this.fill((ports[side as keyof typeof ports][Number(port)] ??= {}), field, each);
      else if (list) op[list] = each.ints;
      else if (key === 'stream_id') op.streamId = each.i;
      else if (!UNUSED.test(key) && !this.addToTensor(attrs, each)) attrs.set(key, this.attr(each));
    }
    op.attr = Array.from(attrs, ([key, value]): AttrEntry => ({ key, value }));
    return op;
  }

  /** A tensor's data follows its descriptor, which tells it from other names that end in `_data`. */
  private addToTensor(attrs: Map<string, AttrDef>, attribute: AttributeProto): boolean {
    const [, name, field] = OF_TENSOR.exec(attribute.name ?? '') ?? [];
    const tensor: TensorDef | undefined = attrs.get(name)?.t ?? (field ? {} : undefined);
    if (!tensor) return false;
    attrs.set(name, { t: tensor });
    if (field) {
      this.fill((tensor.desc ??= {}), field, attribute);
    } else {
      tensor.data = attribute.s;
      this.holders.set(tensor, attribute);
    }
    return true;
  }

  private fill(descriptor: TensorDescriptor, field: string, attribute: AttributeProto): void {
    const text = (): string => textOf(this.stringOf(attribute));
    const key = field.startsWith('attr_')
      ? field.slice('attr_'.length)
      : DESCRIPTOR_ATTRIBUTES.get(field);
    if (field === 'dtype') descriptor.dtype = dataTypeNamed(text());
    else if (field === 'shape') descriptor.shape = { dim: attribute.ints };
    else if (field === 'layout') descriptor.layout = text();
    else if (field === 'device_type') descriptor.deviceType = text();
    else if (field === 'size') descriptor.size = attribute.i;
    else if (key) (descriptor.attr ??= []).push({ key, value: this.attr(attribute) });
  }

  /** An attribute whose value is zero or empty has only its type. */
  private attr(attribute: AttributeProto): AttrDef {
    const { type, i, f, g, ints, floats, strings, graphs } = attribute;
    switch (type) {
      case AttributeType.INT:
        return { i: i ?? ZERO };
      case AttributeType.FLOAT:
        return { f: f ?? 0 };
      case AttributeType.STRING:
        return { s: this.stringOf(attribute) };
      case AttributeType.GRAPH:
        return { g: this.graph(g ?? {}) };
      default:
        return {
          list: { i: ints, f: floats, s: strings, g: graphs?.map((each) => this.graph(each)) },
        };
    }
  }

  private stringOf(attribute: AttributeProto): Uint8Array {
    return (this.notes.skipped(attribute, 's')?.decode() ?? attribute).s ?? new Uint8Array();
  }
}
