// Writes some operations as an ONNX model whose outputs are all their results.
import { contentOf } from '../../analysis/run/containers';
import { AttributeType, DataLocation, type NodeProto } from '../../formats/onnx/messages';
import { externalBytes } from '../../formats/onnx/tensors';
import { elementTypeCode } from '../../formats/onnx/types';
import type { ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import type { RawMessage } from '../../io/protobuf/raw-message';
import { referencedName } from '../../model/attribute';
import type { ElementType } from '../../model/element-type';
import { subJob, type Job } from '../../model/job';
import { NONE, innerGraphs, type Model, type Operation, type Value } from '../../model/model';
import type { ValueId } from '../../model/model';
import type { Typing } from '../../model/typing';
import { tensorIn } from '../../model/value-type';
import { WITHOUT_DATA, externalHeader, inlineExternal } from '../onnx/external';
import { Originals } from '../onnx/originals';
import { encodeModel, type Draft, type GraphDraft } from '../onnx/write';
import { sizeOf, streamChunks, type Chunk } from '../protobuf/chunks';
import { applied, drop, rewrite, siblings, type Rule } from '../protobuf/rewrite';
import type { Program } from './protocol';
import { canCross, isWidened, type HeldValue } from './tensors';

/** Shape inference needs the values of small weights, and does not read data files. */
const MIN_EXTERNAL_BYTES = 1024;
/** Any graph can be written in this version. The model's own may be too old or too new. */
const IR_VERSION = 10;

/** One execution of a graph. */
export interface Scope {
  readonly typing: Typing;
  /** The calls that lead to it, the innermost last. */
  readonly calls: readonly Operation[];
  /** The inputs of a function that its caller has left out. */
  readonly absent: ReadonlySet<ValueId>;
}

export interface Piece extends Scope {
  readonly operations: readonly Operation[];
  readonly feeds: ReadonlyMap<ValueId, HeldValue>;
  /** The weights and constants that it reads. */
  readonly stored: readonly Value[];
}

/** The name under which a value enters or leaves a piece. The runtime uses it as an object's key. */
export function portName(value: Value, type: ElementType | undefined): string {
  const isConverted = isWidened(type) || (value.origin === 'input' && !canCross(value.type));
  return isConverted || value.name === '__proto__' ? `netloupe-port-${value.id}` : value.name;
}

/** The runtime's errors quote this name, which no other node has. */
export function nodeName({ id }: Operation): string {
  return `netloupe-node-${id}`;
}

export const NODE_NAMES = /netloupe-node-(\d+)/g;
export const STAND_IN_NAMES = /netloupe-(?:port|unrounded)-(\d+)/g;

export class PieceWriter {
  private readonly originals: Originals;
  private readonly inline: Rule;

  constructor(
    private readonly model: Model,
    private readonly source: { readonly bytes: ByteSource; readonly folder: Folder },
  ) {
    this.originals = new Originals(model, source.bytes);
    this.inline = inlineExternal(source.folder);
  }

  /** It states no shapes, since the runtime refuses a stale one that Python's forgives. */
  *write(piece: Piece): Job<Program> {
    const { model, originals } = this;
    const node: Draft<NodeProto>[] = [];
    const input = [...piece.feeds].map(([id, { elementType, carried }]) => {
      const name = portName(model.values[id], elementType);
      if (name !== model.values[id].name)
        node.push(...fromPort(name, model.values[id], elementType));
      return { name, type: { tensorType: { elemType: elementTypeCode(carried.type) } } };
    });
    const { graph, weights } = yield* this.storedOf(piece);
    node.push(...graph.node);

    const output: { name: string }[] = [];
    const isRounded = this.roundingIn(piece);
    for (const operation of piece.operations) {
      const results = operation.outputs.flatMap((id) => model.values[id] ?? []);
      const nameOf = (id: ValueId): string =>
        id === NONE ? '' : isRounded(id) ? `netloupe-unrounded-${id}` : model.values[id].name;
      node.push(this.nodeOf(operation, piece, operation.outputs.map(nameOf)));
      for (const value of results) {
        const { id, name } = value;
        const type = piece.typing.typeOf(id);
        const elementType = tensorIn(type)?.elementType;
        if (isRounded(id)) node.push(identity(nameOf(id), name));
        if (!canCross(type)) continue;
        const port = portName(value, elementType);
        if (isWidened(elementType)) node.push(cast(name, port, 'float32'));
        else if (port !== name) node.push(identity(name, port));
        output.push({ name: port });
      }
    }

    const runsGraphs = piece.operations.some((operation) => innerGraphs(operation).length > 0);
    const functions = runsGraphs ? originals.model.all('functions') : [];
    const chunks = encodeModel({
      irVersion: IR_VERSION,
      opsetImport: this.opsetsOf(piece),
      graph: { ...graph, name: 'piece', node, input, output },
      verbatim: functions.flatMap((field) => applied(this.inline, field)),
    });
    return { model: yield* bytesOf(chunks), weights };
  }

  /**
   * The runtime computes float16 in float32, and passes results on unrounded, unless they go through
   * an Identity that is an output. A result of unknown type gets one too, if it may be float16.
   */
  private roundingIn({ operations, feeds, stored, typing }: Piece): (id: ValueId) => boolean {
    const typeOf = (id: ValueId): ElementType | undefined =>
      feeds.get(id)?.elementType ?? tensorIn(typing.typeOf(id))?.elementType;
    const results = operations.flatMap(({ outputs }) => outputs.filter((id) => id !== NONE));
    const all = [...feeds.keys(), ...stored.map(({ id }) => id), ...results];
    const hasFloat16 = all.some((id) => typeOf(id) === 'float16');
    return (id) =>
      hasFloat16 && canCross(typing.typeOf(id)) && (typeOf(id) ?? 'float16') === 'float16';
  }

  /** Large weights go beside the model, from where the runtime copies them only once. */
  private *storedOf(piece: Piece): Job<{
    graph: GraphDraft & { node: Draft<NodeProto>[] };
    weights: Program['weights'];
  }> {
    const { model, originals } = this;
    const [node, initializer, verbatim]: [Draft<NodeProto>[], object[], Chunk[]] = [[], [], []];
    const weights = [];
    for (const { id, graph, name, producer } of piece.stored) {
      const tensor = originals.named(graph, 'initializer', name)?.message;
      const sparse = originals.named(graph, 'sparseInitializer', name);
      const bytes = tensor && this.rawDataOf(tensor);
      if (producer !== NONE) node.push(this.nodeOf(model.operations[producer], piece, [name]));
      else if (!tensor) verbatim.push(...(sparse ? applied(this.inline, sparse) : []));
      else if (!bytes || bytes.size < MIN_EXTERNAL_BYTES) {
        initializer.push({ verbatim: rewrite(tensor, WITHOUT_DATA), rawData: bytes });
      } else {
        const path = `weight-${id}`;
        weights.push({ path, data: yield* bytesOf([bytes]) });
        const place = { location: path, length: `${bytes.size}` };
        initializer.push({
          verbatim: rewrite(tensor, WITHOUT_DATA),
          externalData: Object.entries(place).map(([key, value]) => ({ key, value })),
          dataLocation: DataLocation.EXTERNAL,
        });
      }
    }
    return { graph: { node, initializer, verbatim }, weights };
  }

  private rawDataOf(tensor: RawMessage): ByteSource | undefined {
    const header = externalHeader(tensor);
    if (header) return externalBytes(header, this.source.folder);
    return tensor.all('rawData').at(-1)?.content;
  }

  private nodeOf(
    operation: Operation,
    { calls, absent }: Scope,
    output: string[],
  ): Draft<NodeProto> {
    const { model, originals } = this;
    const attribute: Rule = (field, index) => {
      const { message } = field;
      const name = message?.text('name');
      if (!message?.text('refAttrName')) return this.inline(field, index);
      const given = this.attributeFrom(calls, message.text('refAttrName'));
      const verbatim = given && rewrite(given, { name: drop });
      return verbatim ? siblings(field, { attribute: [{ verbatim, name }] }) : [];
    };
    const { message } = originals.node(operation);
    const rules = { input: drop, output: drop, name: drop, attribute };
    const isUnseeded =
      operation.operator.trait === 'random' &&
      !operation.attributes.some(({ name }) => name === 'seed');
    return {
      verbatim: message && rewrite(message, rules),
      name: nodeName(operation),
      input: operation.inputs.map((id) =>
        id === NONE || absent.has(id) ? '' : model.values[id].name,
      ),
      output,
      // A value that is computed again must come out the same.
      attribute: isUnseeded
        ? [{ name: 'seed', type: AttributeType.FLOAT, f: operation.id + 1 }]
        : [],
    };
  }

  /** The attribute that the innermost call passes, or else its function's default. */
  private attributeFrom(calls: readonly Operation[], name: string): RawMessage | undefined {
    const call = calls.at(-1);
    if (!call) return undefined;
    const isIt = (attribute: RawMessage): boolean => attribute.text('name') === name;
    const stated = call.attributes.find((attribute) => attribute.name === name);
    const reference = stated && referencedName(stated);
    const passed =
      reference === undefined
        ? this.originals.node(call).message?.messages('attribute').find(isIt)
        : this.attributeFrom(calls.slice(0, -1), reference);
    return passed ?? this.originals.graph(call.callee).messages('attributeProto').find(isIt);
  }

  /** A function's imports take the place of the model's. */
  private opsetsOf({ calls }: Scope): { verbatim: Chunk[] }[] {
    const { originals } = this;
    const importers = [
      originals.model,
      ...calls.slice(-1).map(({ callee }) => originals.graph(callee)),
    ];
    const imports = importers.flatMap((importer) => importer.messages('opsetImport'));
    const byDomain = new Map(imports.map((each) => [each.text('domain') || 'ai.onnx', each]));
    return [...byDomain.values()].map((each) => ({ verbatim: rewrite(each, {}) }));
  }
}

/** The nodes that make a value of the plain tensor that is fed for it. */
function fromPort(port: string, { name, type }: Value, to: ElementType): Draft<NodeProto>[] {
  const { isSequence, isOptional } = contentOf(type);
  const unstack = [{ name: 'keepdims', type: AttributeType.INT, i: 0 }];
  const steps: Draft<NodeProto>[] = [
    cast(port, name, to),
    ...(isSequence ? [{ opType: 'SplitToSequence', attribute: unstack }] : []),
    ...(isOptional ? [{ opType: 'Optional' }] : []),
  ];
  const names = [port, ...steps.slice(1).map(({ opType }) => `${port}-${opType}`), name];
  return steps.map((step, i) => ({ ...step, input: [names[i]], output: [names[i + 1]] }));
}

function identity(input: string, output: string): Draft<NodeProto> {
  return { opType: 'Identity', input: [input], output: [output] };
}

function cast(input: string, output: string, to: ElementType): Draft<NodeProto> {
  const attribute = [{ name: 'to', type: AttributeType.INT, i: elementTypeCode(to) }];
  return { opType: 'Cast', input: [input], output: [output], attribute };
}

/** A buffer of their own, which can be moved to another thread. */
function* bytesOf(chunks: readonly Chunk[]): Job<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(sizeOf(chunks));
  let end = 0;
  const copying = streamChunks(chunks, (block) => {
    bytes.set(block as Uint8Array, end);
    end += block.length;
  });
  yield* subJob(copying, 0, 0);
  return bytes;
}
