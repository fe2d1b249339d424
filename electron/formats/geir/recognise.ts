import { prefixOf, type ByteSource } from '../../io/byte-source';
import { peekText, type TextPeek } from '../../io/protobuf/peek-text';
import { WireCursor, WireType, isText, peekFields, type WireField } from '../../io/protobuf/wire';

/** The ways in which a file holds a GE graph. `pico` only shares the extension `.om`. */
export type Form = 'container' | 'binary' | 'text' | 'onnx-dump' | 'pico';

const MAGIC: Partial<Record<string, Form>> = { IMOD: 'container', PICO: 'pico' };

const MODEL = { fields: [1, 2, 3, 7, 11, 12], version: 2, graph: 7 };
const GRAPH = { fields: [1, 4, 5, 6, 11, 12], texts: [1, 4, 5], name: 1, op: 6 };
const OP = { name: 1, type: 2 };
const MODEL_FIELD_NAMES = ['name', 'version', 'custom_version', 'graph', 'attr', 'attr_groups'];

export function recognise(file: ByteSource): Form | undefined {
  const byMagic = MAGIC[prefixOf(file, 4).toString('latin1')];
  if (byMagic) return byMagic;
  if (isModel(new WireCursor(file))) return 'binary';
  const text = peekText(file);
  return text && formOfText(text);
}

function formOfText(text: TextPeek): Form | undefined {
  if (text.value('producer_name') === 'GE' && text.has('graph')) return 'onnx-dump';
  const isOwn = text.names().every((name) => MODEL_FIELD_NAMES.includes(name));
  return isOwn && text.has('graph', 'op') ? 'text' : undefined;
}

/** A model that is cut off further on still counts, so that reading names the fault. */
function isModel(cursor: WireCursor): boolean {
  for (const field of peekFields(cursor, 0, cursor.source.size)) {
    const wireType = field.number === MODEL.version ? WireType.varint : WireType.delimited;
    if (!MODEL.fields.includes(field.number) || field.wireType !== wireType) return false;
    if (field.number === MODEL.graph) return isGraph(cursor, field);
  }
  return false;
}

/** ONNX and MindIR keep a graph in the same field, but have nodes where this one has its name. */
function isGraph(cursor: WireCursor, graph: WireField): boolean {
  for (const field of peekFields(cursor, graph.payload, graph.end)) {
    if (!GRAPH.fields.includes(field.number) || !liesIn(field, graph)) return false;
    if (field.number === GRAPH.name && field.start !== graph.payload) return false;
    if (GRAPH.texts.includes(field.number) && !isText(cursor, field)) return false;
    if (field.number === GRAPH.op) return isOperator(cursor, field);
  }
  return false;
}

function isOperator(cursor: WireCursor, op: WireField): boolean {
  const [first, second] = peekFields(cursor, op.payload, op.end);
  const type = first?.number === OP.name ? second : first;
  return type?.number === OP.type && liesIn(type, op) && isText(cursor, type);
}

function liesIn(field: WireField, outer: WireField): boolean {
  return field.wireType === WireType.delimited && field.end <= outer.end;
}
