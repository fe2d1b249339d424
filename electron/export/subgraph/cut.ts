import { isDeepStrictEqual } from 'node:util';
import { externalBytes } from '../../formats/onnx/tensors';
import type { ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import { InputError } from '../../io/input-error';
import type { RawField, RawMessage } from '../../io/protobuf/raw-message';
import { referencedName } from '../../model/attribute';
import { NONE, operationLabel, type Model, type Value } from '../../model/model';
import { WITHOUT_DATA, externalHeader, inlineExternal } from '../onnx/external';
import { Originals } from '../onnx/originals';
import { onnxFiles, writeType } from '../onnx/write';
import type { GraphDraft, ModelDraft, WeightDraft } from '../onnx/write';
import type { Chunk } from '../protobuf/chunks';
import { applied, rewrite, type Rule } from '../protobuf/rewrite';
import { anonymousModel } from './anonymous/anonymous';
import type { CutOut, BoundaryValue, Subgraph } from './subgraph';

const REPLACED_FIELDS = new Set(['irVersion', 'opsetImport', 'graph', 'functions', 'trainingInfo']);

/** `source` is the model in binary form. */
export function cutterOf(model: Model, source: ByteSource, folder: Folder, limit?: number): CutOut {
  return (part, isAnonymous, dataName) => {
    throwErrors(model, part, isAnonymous);
    const originals = new Originals(model, source);
    if (!isAnonymous) {
      return onnxFiles(new SubgraphWriter(model, part, originals, folder).draft(), dataName, limit);
    }
    const { draft, kept } = anonymousModel(model, part, originals.irVersion);
    return { ...onnxFiles(draft, dataName, limit), kept };
  };
}

function throwErrors(
  { values }: Model,
  { operations, inputs, weights }: Subgraph,
  isAnonymous: boolean,
): void {
  // Noise can stand in for a missing file, but not for data that belies its shape.
  const results = operations.flatMap(({ outputs }) => outputs.flatMap((id) => values[id] ?? []));
  const unreadable = isAnonymous
    ? [...weights, ...results].find(({ tensor }) => tensor?.error && !tensor.lacksFile)
    : weights.find(({ tensor }) => tensor?.error);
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
  private readonly copying: Rule;

  constructor(
    private readonly model: Model,
    private readonly part: Subgraph,
    private readonly originals: Originals,
    private readonly folder: Folder,
  ) {
    this.copying = inlineExternal(folder);
  }

  draft(): ModelDraft {
    const { originals, part } = this;
    const called = new Set(part.functions);
    const graphs = this.model.graphs.filter(({ tag }) => tag === 'function');
    const functions = originals.model.all('functions').filter((_, i) => called.has(graphs[i]));
    const opsets = originals.model.all('opsetImport').filter(({ message }) => message);
    const others = originals.model.fields.filter(({ name }) => !REPLACED_FIELDS.has(name));
    // A file is recognised by how it starts, so fields that may be unknown come last.
    return {
      irVersion: originals.irVersion,
      opsetImport: [...opsets.map((field) => this.contentOf(field)), ...this.furtherOpsets()],
      graph: this.graph(),
      verbatim: this.copy([...others, ...functions]),
    };
  }

  private graph(): GraphDraft {
    const { model, part, originals } = this;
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
        ...stored('valueInfo', part.hasSetSizes ? [] : inner),
        ...stored('quantizationAnnotation', [...results, ...weights]),
      ]),
      name: originals.graph(graph.id).text('name') || graph.name,
      initializer: stored('initializer', weights).flatMap(({ message }) =>
        message ? this.weight(message) : [],
      ),
      input: [
        ...inputs.map((end) => this.declaration(end, 'input')),
        // Up to IR 3 a weight must be listed as an input too, and from then on it may be.
        ...stored('input', weights).map((field) => this.contentOf(field)),
      ],
      output: outputs.map((end) => this.declaration(end, 'output')),
    };
  }

  /** A weight has its raw data apart, so that the writer can put that in a file of its own. */
  private weight(tensor: RawMessage): WeightDraft {
    const header = externalHeader(tensor);
    const rawData = header
      ? externalBytes(header, this.folder)
      : tensor.all('rawData').at(-1)?.content;
    return { verbatim: rewrite(tensor, WITHOUT_DATA), rawData };
  }

  /** The model's own stay as they are, with their descriptions, unless their sizes are set. */
  private declaration(
    { value, type }: BoundaryValue,
    list: 'input' | 'output',
  ): NonNullable<GraphDraft['input']>[number] {
    const isOwn =
      value.graph === this.model.mainGraph &&
      value.type !== undefined &&
      (!this.part.hasSetSizes || isDeepStrictEqual(value.type, type));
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
    return fields.flatMap((field) => applied(this.copying, field));
  }
}
