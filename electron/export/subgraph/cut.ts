import { DATA_FIELDS, DataLocation, schema, type TensorProto } from '../../formats/onnx/messages';
import { externalBytes } from '../../formats/onnx/tensors';
import type { ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import { InputError } from '../../io/input-error';
import type { RawField, RawMessage } from '../../io/protobuf/raw-message';
import type { ModelFiles } from '../../io/write';
import { referencedName } from '../../model/attribute';
import { NONE, operationLabel, type Model, type Value } from '../../model/model';
import { delimited, type Chunk } from '../onnx/encode';
import { onnxFiles, writeType, type GraphDraft } from '../onnx/write';
import { anonymousModel } from './anonymous/anonymous';
import { Originals } from './originals';
import type { CutOut, BoundaryValue, Subgraph } from './subgraph';

const REPLACED_FIELDS = new Set(['graph', 'functions', 'trainingInfo']);

/** `source` is the model in binary form. */
export function cutterOf(model: Model, source: ByteSource, folder: Folder, limit?: number): CutOut {
  return (part, isAnonymous, dataName) => {
    throwErrors(part, isAnonymous);
    const originals = new Originals(model, source);
    if (!isAnonymous) {
      return new SubgraphWriter(model, part, originals, new Copier(folder)).files(dataName, limit);
    }
    const { draft, kept } = anonymousModel(model, part, originals.irVersion);
    return { ...onnxFiles(draft, dataName, limit), kept };
  };
}

function throwErrors({ operations, inputs, weights }: Subgraph, isAnonymous: boolean): void {
  const unreadable = isAnonymous ? undefined : weights.find(({ tensor }) => tensor?.error);
  if (unreadable) {
    throw new InputError(`“${unreadable.name}” cannot be read: ${unreadable.tensor?.error}`);
  }
  const referring = operations.find(({ attributes }) =>
    attributes.some((attribute) => referencedName(attribute) !== undefined),
  );
  if (referring) {
    throw new InputError(
      `${operationLabel(referring)} takes an attribute from its caller; cut out the call instead`,
    );
  }
  const names = new Set<string>();
  for (const { name } of [...inputs.map(({ value }) => value), ...weights]) {
    if (names.has(name)) throw new InputError(`the part would have two values named “${name}”`);
    names.add(name);
  }
}

class SubgraphWriter {
  constructor(
    private readonly model: Model,
    private readonly part: Subgraph,
    private readonly originals: Originals,
    private readonly copier: Copier,
  ) {}

  files(dataName: string, limit: number | undefined): ModelFiles {
    const { originals, part } = this;
    const called = new Set(part.functions);
    const graphs = this.model.graphs.filter(({ tag }) => tag === 'function');
    const functions = originals.model.all('functions').filter((_, i) => called.has(graphs[i]));
    const kept = originals.model.fields.filter(({ name }) => !REPLACED_FIELDS.has(name));
    const verbatim = this.copy([...kept, ...functions]);
    return onnxFiles(
      { verbatim, opsetImport: this.furtherOpsets(), graph: this.graph() },
      dataName,
      limit,
    );
  }

  private graph(): GraphDraft {
    const { model, part, originals, copier } = this;
    const { graph, operations, inputs, outputs, weights } = part;
    const stored = (list: string, values: readonly Value[]): RawField[] =>
      values.flatMap((value) => originals.named(value.graph, list, value.name) ?? []);
    const ends = new Set(outputs.map(({ value }) => value));
    const results = operations.flatMap(({ outputs }) =>
      outputs.flatMap((id) => model.values[id] ?? []),
    );
    const inner = results.filter((value) => !ends.has(value));

    return {
      verbatim: this.copy([
        ...operations.map((operation) => originals.node(operation)),
        ...stored('sparseInitializer', weights),
        ...stored('valueInfo', inner),
        ...stored('quantizationAnnotation', [...results, ...weights]),
      ]),
      name: originals.graph(graph.id).text('name') || graph.name,
      initializer: stored('initializer', weights).flatMap(({ message }) =>
        message ? copier.tensor(message) : [],
      ),
      input: [
        ...inputs.map((end) => this.declaration(end, 'input')),
        // Up to IR 3 a weight must be listed as an input too, and from then on it may be.
        ...stored('input', weights).map((field) => this.contentOf(field)),
      ],
      output: outputs.map((end) => this.declaration(end, 'output')),
    };
  }

  /** The model's own stay as they are, with their descriptions. */
  private declaration(
    { value, type }: BoundaryValue,
    list: 'input' | 'output',
  ): NonNullable<GraphDraft['input']>[number] {
    const isOwn = value.graph === this.model.mainGraph && value.type !== undefined;
    const original = isOwn ? this.originals.named(value.graph, list, value.name) : undefined;
    if (original) return this.contentOf(original);
    return { name: value.name, type: writeType(type) };
  }

  /** A function may import operator sets that the model does not. */
  private furtherOpsets(): { verbatim: Chunk[] }[] {
    const { model, originals } = this;
    let { graph } = this.part;
    while (graph.owner !== NONE) graph = model.graphs[model.operations[graph.owner].graph];
    const known = originals.model.messages('opsetImport').map((each) => each.text('domain'));
    return originals
      .graph(graph.id)
      .all('opsetImport')
      .filter(({ message }) => !known.includes(message?.text('domain') ?? ''))
      .map((field) => this.contentOf(field));
  }

  private contentOf({ message }: RawField): { verbatim: Chunk[] } {
    return { verbatim: this.copy(message?.fields ?? []) };
  }

  private copy(fields: readonly RawField[]): Chunk[] {
    return fields.flatMap((field) => this.copier.field(field));
  }
}

/** A tensor with its raw data apart, so that the writer can put that in a file of its own. */
interface CopiedTensor {
  readonly verbatim: readonly Chunk[];
  readonly rawData?: ByteSource;
}

const PLACE_FIELDS = new Set(['rawData', 'externalData', 'dataLocation']);

/** Copies messages byte for byte, but that it brings in the data that tensors keep in other files. */
class Copier {
  constructor(private readonly folder: Folder) {}

  /** With its tag. */
  field(field: RawField): Chunk[] {
    const { wire } = field;
    const message = this.looksInto(field) ? field.message : undefined;
    return message ? delimited(wire.number, this.content(message)) : [field.whole];
  }

  tensor(tensor: RawMessage): CopiedTensor {
    const header = headerOf(tensor);
    const isExternal = header.dataLocation === DataLocation.EXTERNAL;
    const rawData = isExternal
      ? externalBytes(header, this.folder)
      : tensor.all('rawData').at(-1)?.content;
    const rest = tensor.fields.filter(({ name }) => !PLACE_FIELDS.has(name));
    return { verbatim: rest.flatMap((field) => this.field(field)), rawData };
  }

  /** A small field is copied at once, unless a tensor in it may name a file. */
  private looksInto({ whole }: RawField): boolean {
    return !Buffer.isBuffer(whole) || whole.includes('location');
  }

  /** Copies a message without the tag of the field that holds it. */
  private content(message: RawMessage): Chunk[] {
    const isExternal =
      message.type.name === 'TensorProto' && message.all('externalData').length > 0;
    if (!isExternal) return message.fields.flatMap((field) => this.field(field));
    const { verbatim, rawData } = this.tensor(message);
    return [...verbatim, ...(rawData ? delimited(message.type.fields.rawData.id, [rawData]) : [])];
  }
}

/** All of a tensor but its data. */
function headerOf(tensor: RawMessage): TensorProto {
  const bytes = tensor.bytesOf(({ name }) => !DATA_FIELDS.some((field) => field === name));
  return schema.decode(tensor.type, bytes);
}
