import { prefixOf, type ByteSource } from '../../io/byte-source';
import { peekText, type TextPeek } from '../../io/protobuf/peek-text';
import { WireCursor, WireType, isText, peekFields, type WireField } from '../../io/protobuf/wire';
import type { PlaceInSeries, Recogniser } from '../format';

export const geIrFormat: Recogniser = {
  label: 'GE IR',
  extensions: ['air', 'geir', 'om'],
  mayBeNamed: (fileName) => placeInSeries(fileName) !== undefined,
  placeInSeries,
  matches: ({ file }) => recognise(file) !== undefined,
};

/** The ways in which a file holds a GE graph. `pico` only shares the extension `.om`. */
type Form = 'container' | 'binary' | 'text' | 'onnx-dump' | 'pico';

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

/** A model that is cut off further on still counts, so that reading names the error. */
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

const DUMP_NAME = /^ge_(proto|onnx)_(\d+)(?:_.*)?\.(?:txt|pbtxt)$/i;

/**
 * The compiler numbers its dumps as it goes: `ge_onnx_00008_graph_0_after_infershape.pbtxt`. One
 * count runs through a graph and the parts that it is cut into, so those are one series.
 */
export function placeInSeries(fileName: string): PlaceInSeries | undefined {
  const [, kind, number] = DUMP_NAME.exec(fileName) ?? [];
  return kind ? { series: `ge_${kind.toLowerCase()}`, position: Number(number) } : undefined;
}
