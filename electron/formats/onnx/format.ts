import type { ByteSource } from '../../io/byte-source';
import { peekText, type TextPeek } from '../../io/protobuf/peek-text';
import { WireCursor, WireType, peekFields, type WireField } from '../../io/protobuf/wire';
import { textPrefixOf } from '../../io/text';
import type { Recogniser } from '../format';

export const onnxFormat: Recogniser = {
  label: 'ONNX',
  extensions: ['onnx', 'onnxtxt', 'onnxtext', 'onnxjson'],
  matches: ({ file }) => recognise(file) !== undefined || isOnnxSyntax(file),
};

const { varint, delimited, fixed32, fixed64 } = WireType;

/** The wire types that each field of a message may have; others are length-delimited. */
type Layout = Partial<Record<number, readonly number[]>>;

const MODEL = { lastField: 26, graph: 7, opsets: 8, layout: { 1: [varint], 5: [varint] } };
const GRAPH = { lastField: 16, node: 1, input: 11, output: 12, unused: [3, 4, 6, 7, 8, 9] };
const NODE = { lastField: 10, operator: 4 };
const TENSOR = {
  lastField: 16,
  dataType: 2,
  layout: {
    1: [varint, delimited],
    2: [varint],
    4: [fixed32, delimited],
    5: [varint, delimited],
    7: [varint, delimited],
    10: [fixed64, delimited],
    11: [varint, delimited],
    14: [varint],
  },
};

/** How many fields of a message are enough to know it by. */
const ENOUGH = 1000;

/** ONNX has no magic number, so it is known by the shape of its outer messages. */
export function recognise(file: ByteSource): OnnxMessage | undefined {
  const peek = peekText(file);
  if (peek) return recogniseText(peek);
  const cursor = new WireCursor(file);
  if (isModel(cursor)) return 'model';
  if (isLoneTensor(cursor)) return 'tensor';
  if (isLoneGraph(cursor)) return 'graph';
  return undefined;
}

/** A model that is cut off or damaged further on still counts, so that reading names the error. */
function isModel(cursor: WireCursor): boolean {
  for (const field of firstFields(cursor, 0, cursor.source.size)) {
    if (!fits(field, MODEL.lastField, MODEL.layout)) return false;
    // No other format has opsets behind a version number, so then the graph may start in any way.
    if (field.number === MODEL.opsets && cursor.fieldAt(0).wireType === varint) return true;
    if (field.number === MODEL.graph && startsLikeGraph(cursor, field.payload, field.end))
      return true;
  }
  return false;
}

function startsLikeGraph(cursor: WireCursor, start: number, end: number): boolean {
  const [first] = peekFields(cursor, start, end);
  if (!first) return start === end || start + 2 >= cursor.source.size;
  if (first.wireType !== delimited || first.end > end) return false;
  if (first.number !== GRAPH.node) return !GRAPH.unused.includes(first.number);

  const isCutOff = first.end > cursor.source.size;
  for (const field of firstFields(cursor, first.payload, first.end)) {
    if (!fits(field, NODE.lastField) || field.end > first.end) return false;
    if (field.number === NODE.operator) return true;
  }
  return isCutOff;
}

/** Other formats' graphs start with nodes too, but do not list inputs and outputs after them. */
function isLoneGraph(cursor: WireCursor): boolean {
  const { size } = cursor.source;
  if (!startsLikeGraph(cursor, 0, size)) return false;
  for (const field of peekFields(cursor, 0, size)) {
    if (field.number > GRAPH.lastField || GRAPH.unused.includes(field.number)) return false;
    if (field.wireType !== delimited || field.end > size) return false;
    if (field.number === GRAPH.input || field.number === GRAPH.output) return true;
  }
  return false;
}

function isLoneTensor(cursor: WireCursor): boolean {
  const fields = firstFields(cursor, 0, cursor.source.size);
  const isWhole = fields.length === ENOUGH || fields.at(-1)?.end === cursor.source.size;
  return (
    isWhole &&
    fields.length > 1 &&
    fields.filter((field) => field.number === TENSOR.dataType).length === 1 &&
    fields.every(
      (field) => field.number <= TENSOR.lastField && fits(field, TENSOR.lastField, TENSOR.layout),
    )
  );
}

/** Fields beyond `lastField` come from later versions of the format, and may be anything. */
function fits(field: WireField, lastField: number, layout: Layout = {}): boolean {
  return field.number > lastField || (layout[field.number] ?? [delimited]).includes(field.wireType);
}

function firstFields(cursor: WireCursor, start: number, end: number): WireField[] {
  const fields: WireField[] = [];
  for (const field of peekFields(cursor, start, end)) {
    if (fields.push(field) === ENOUGH) break;
  }
  return fields;
}

/** The kind of a file's outermost message. */
export type OnnxMessage = 'model' | 'graph' | 'tensor';

const PREFIX = 1 << 16;
const STRING_OR_COMMENT = /("[^"\r\n]*")|(?:#|\/\/).*/g;
const HEADER =
  /^<\s*(ir_version|opset_import|producer_\w+|domain|model_version|doc_string|metadata_props|overload)\s*:/;
/** A name, and then inputs that have a shape or are followed by the arrow. */
const SIGNATURE = /^("[^"]*"|[\w./:$-]+)\s*\(\s*([a-z]\w+\s*\[|(?!\()[^;]*?\)\s*=>\s*\()/;
const TENSOR_FIELD =
  /^(dims|data_(type|location)|segment|\w+_data|name|doc_string|metadata_props)$/;

/** The kind of the outermost message, if the file is ONNX as protobuf text or JSON. */
function recogniseText(peek: TextPeek): OnnxMessage | undefined {
  // Ascend's compiler dumps its own graphs with ONNX's field names.
  if (peek.encoding === 'text' && peek.value('producer_name') === 'GE') return undefined;
  // MindIR has an `ir_version` too, which is no number.
  if (/^\d+\.\d+\.\d+$/.test(peek.value('ir_version') ?? '')) return undefined;
  if (peek.has('ir_version') || peek.has('opset_import') || isGraph(peek, 'graph')) return 'model';
  if (isGraph(peek)) return 'graph';
  const names = peek.names();
  const isTensor = peek.has('data_type') && names.every((name) => TENSOR_FIELD.test(name));
  return isTensor && names.some((name) => /^dims$|_data$/.test(name)) ? 'tensor' : undefined;
}

/** Some writers of JSON sort the keys, and then weights may fill all that is looked at. */
function isGraph(peek: TextPeek, ...path: string[]): boolean {
  return (
    peek.has(...path, 'node', 'op_type') ||
    (peek.has(...path, 'node', 'attribute', 'name') && peek.has(...path, 'node', 'output')) ||
    peek.has(...path, 'initializer', 'data_type') ||
    peek.has(...path, 'input', 'type', 'tensor_type')
  );
}

/** Whether the file is in ONNX's own textual syntax. */
export function isOnnxSyntax(file: ByteSource): boolean {
  const text = textPrefixOf(file, PREFIX)?.toString() ?? '';
  const start = text.replace(STRING_OR_COMMENT, '$1').trimStart();
  return HEADER.test(start) || SIGNATURE.test(start);
}
