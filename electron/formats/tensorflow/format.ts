import type { ByteSource } from '../../io/byte-source';
import { peekText, type TextPeek } from '../../io/protobuf/peek-text';
import { WireCursor, WireType, contentOf, peekFields, peekString } from '../../io/protobuf/wire';
import type { ByteRange } from '../../io/protobuf/wire';
import type { Recogniser, WeightsFile } from '../format';

const SAVED_MODEL_FILES = ['saved_model.pb', 'saved_model.pbtxt'];

export const tensorFlowFormat: Recogniser = {
  label: 'TensorFlow',
  extensions: ['graphdef'],
  furtherExtensions: ['pb', 'pbtxt', 'meta'],
  packaging: {
    extensions: ['savedmodel'],
    markers: SAVED_MODEL_FILES,
    modelFileIn: (folder) =>
      SAVED_MODEL_FILES.find((name) => folder.has(name) && recognise(folder.open(name))),
  },
  mayBeNamed: (fileName) => /\.(pb|pbtxt|meta)$/i.test(fileName),
  modelsOfWeights,
  matches: ({ file }) => recognise(file) !== undefined,
};

/** A checkpoint is `PREFIX.index` and its shards. TensorFlow 1 puts its graph in `PREFIX.meta`. */
function modelsOfWeights({ name, file }: WeightsFile): string[] {
  const prefix = (/^(.+)\.data-\d{5}-of-\d{5}$/.exec(name) ??
    (isTable(file) ? /^(.+)\.index$/.exec(name) : null))?.[1];
  if (prefix === undefined) return [];
  return prefix === 'variables'
    ? SAVED_MODEL_FILES.map((each) => `../${each}`)
    : [`${prefix}.meta`];
}

/** The kind of a file's outermost message. */
export type Form = 'SavedModel' | 'MetaGraphDef' | 'GraphDef';

const SAVED_MODEL = { metaGraph: 2 };
const META_GRAPH = { graph: 2, firstOperatorName: [1, 2, 1, 1], firstMemberName: [7, 1, 1, 2] };
const GRAPH = { node: 1 };
const NODE = { name: 1, operator: 2, device: 4, lastField: 7 };

const NAME = /^[^\p{Cc}]+$/u;
const OPERATOR = /^[A-Za-z_][\w>./<-]*$/;
const NODE_TEXTS = new Map([
  [NODE.name, NAME],
  [NODE.operator, OPERATOR],
  // ONNX's nodes start alike, but have their operator in this field.
  [NODE.device, /^$|[/:]/],
]);
/** How many fields of a message are looked through. */
const MAX_FIELDS = 64;
const TABLE_MAGIC = Buffer.from('57fb808b247547db', 'hex');

/** There is no magic number. A file that is cut off still counts, so that reading names the error. */
export function recognise(file: ByteSource): Form | undefined {
  const text = peekText(file);
  if (text) return formOfText(text);
  const cursor = new WireCursor(file);
  const whole = { start: 0, end: Infinity };
  if (isGraph(cursor, whole)) return 'GraphDef';
  if (isMetaGraph(cursor, whole)) return 'MetaGraphDef';
  return isSavedModel(cursor, whole) ? 'SavedModel' : undefined;
}

/** Whether it ends as the index of a checkpoint does. */
export function isTable(file: ByteSource): boolean {
  const { length } = TABLE_MAGIC;
  return file.size >= length && file.read(file.size - length, length).equals(TABLE_MAGIC);
}

function formOfText(text: TextPeek): Form | undefined {
  if (text.has('saved_model_schema_version') || text.has('meta_graphs')) return 'SavedModel';
  if (text.has('meta_info_def') || text.has('graph_def', 'node')) return 'MetaGraphDef';
  const hasNodes =
    text.has('node', 'op') && text.has('node', 'name') && !text.has('node', 'output');
  return hasNodes || text.has('library', 'function') ? 'GraphDef' : undefined;
}

function isSavedModel(cursor: WireCursor, model: ByteRange): boolean {
  const metaGraph = descend(cursor, model, SAVED_MODEL.metaGraph);
  if (!metaGraph) return false;
  // Some writers put the Python objects first, and a file may end within them.
  const member = descend(cursor, metaGraph, ...META_GRAPH.firstMemberName);
  return (
    isMetaGraph(cursor, metaGraph) ||
    (member !== undefined && NAME.test(peekString(cursor, member)))
  );
}

function isMetaGraph(cursor: WireCursor, metaGraph: ByteRange): boolean {
  const operator = descend(cursor, metaGraph, ...META_GRAPH.firstOperatorName);
  if (operator && OPERATOR.test(peekString(cursor, operator))) return true;
  const graph = descend(cursor, metaGraph, META_GRAPH.graph);
  return graph !== undefined && isGraph(cursor, graph);
}

function isGraph(cursor: WireCursor, graph: ByteRange): boolean {
  const node = descend(cursor, graph, GRAPH.node);
  if (!node) return false;
  const seen = new Set<number>();
  for (const field of peekFields(cursor, node.start, node.end)) {
    const { number, wireType, end } = field;
    if (number > NODE.lastField || wireType !== WireType.delimited || end > node.end) return false;
    const pattern = NODE_TEXTS.get(number);
    if (pattern && (seen.has(number) || !pattern.test(peekString(cursor, contentOf(field)))))
      return false;
    seen.add(number);
  }
  return seen.has(NODE.name) && seen.has(NODE.operator);
}

/** The content of the first field with each of these numbers in turn. Fields come in any order. */
function descend(cursor: WireCursor, outer: ByteRange, ...path: number[]): ByteRange | undefined {
  if (path.length === 0) return outer;
  let passed = 0;
  for (const field of peekFields(cursor, outer.start, outer.end)) {
    if (field.end > outer.end || passed++ === MAX_FIELDS) break;
    if (field.number !== path[0]) continue;
    if (field.wireType !== WireType.delimited) break;
    return descend(cursor, contentOf(field), ...path.slice(1));
  }
  return undefined;
}
