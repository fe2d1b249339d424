import { THE_MODEL, type ElementRef } from '../../contract/element';
import type { FileError } from '../../io/input-error';
import type { DecodingNotes } from '../../io/protobuf/decode';
import type { Declaration, Graph } from '../../model/model';
import { AttributeReader } from './attributes';
import { Bindings } from './bindings';
import type { Checkpoint } from './checkpoint/checkpoint';
import type { Context } from './context';
import { GraphReader } from './graphs';
import { Library } from './library';
import type { MetaGraphProto, SignatureProto } from './messages';
import { Definitions } from './operators';
import { byKey, entriesOf, referencesOf, signaturesOf } from './serving';
import { TensorReader } from './tensors';
import { shapeOf, typeOf } from './types';
import { isPlaceholder, type Values } from './values';
import { Variables } from './variables';

/** The last version of graphs in which a placeholder with no axes may have any shape. */
const AMBIGUOUS_SCALARS = 21;

/** What all the meta graphs of a file share. */
export interface FileContext extends Pick<Context, 'builder' | 'allowResults'> {
  readonly notes: DecodingNotes;
  readonly checkpoint: Checkpoint | FileError;
}

export interface MetaGraph {
  /** The graph that is shown first. */
  readonly main: Graph;
  readonly top: Graph;
  readonly variables: Variables;
  /** Undefined where they are those of the main graph. */
  readonly inputs?: Declaration[];
  readonly outputs?: Declaration[];
}

/** A bare graph is read as a meta graph that has nothing else. */
export function readMetaGraph(
  file: FileContext,
  proto: MetaGraphProto,
  parent: ElementRef = THE_MODEL,
): MetaGraph {
  const context = contextFor(file, proto);
  const { builder, library, variables } = context;
  for (const name of library.missing) {
    builder.warn(`The function “${name}” is used, but the file does not hold it.`);
  }
  const reader = new GraphReader(context, entriesOf(proto, library), parent);
  const main = reader.readAll();
  const { top } = reader;
  const signatures = signaturesOf(proto).map(([, signature]) => signature);
  return {
    main,
    top: top.graph,
    variables,
    ...(signatures.length > 0 ? markServed(signatures, top) : markEnds(context, top, main)),
  };
}

function contextFor(file: FileContext, proto: MetaGraphProto): Context {
  const { builder, notes, checkpoint, allowResults } = file;
  const tensors = new TensorReader(notes);
  const attributes = new AttributeReader(notes, tensors);
  const library = new Library(proto.graphDef ?? {});
  const variables = new Variables(proto, library, checkpoint, tensors);
  const producer = proto.graphDef?.versions?.producer;
  return {
    builder,
    tensors,
    attributes,
    library,
    variables,
    definitions: new Definitions(proto.metaInfoDef?.strippedOpList?.op ?? [], library, attributes),
    bindings: new Bindings(library, (body) => variables.capturedBy(body)),
    results: new Map(),
    allowResults,
    hasAmbiguousScalars: Boolean(producer && producer <= AMBIGUOUS_SCALARS),
  };
}

type Declared = Pick<MetaGraph, 'inputs' | 'outputs'>;

/** The top graph gives the outputs of all signatures, and the model declares those of the first. */
function markServed(signatures: readonly SignatureProto[], top: Values): Declared {
  const infos = signatures.flatMap(({ outputs }) => byKey(outputs).map(([, info]) => info));
  const given = infos.flatMap(referencesOf).map((reference) => top.use(reference).id);
  for (const id of new Set(given)) top.graph.outputs.push(id);
  const [{ inputs, outputs }] = signatures;
  return { inputs: declarationsOf(inputs), outputs: declarationsOf(outputs) };
}

export function declarationsOf(infos: SignatureProto['inputs']): Declaration[] {
  return byKey(infos).map(([name, { dtype, tensorShape, cooSparse }]) => {
    const type = typeOf(dtype, shapeOf(tensorShape));
    return {
      name,
      type: cooSparse && type?.kind === 'tensor' ? { ...type, isSparse: true } : type,
    };
  });
}

/** A graph declares no outputs, so the nodes that nothing uses are taken for them. */
function markEnds({ results }: Context, { body, graph, wiring }: Values, main: Graph): Declared {
  const ends = body.nodes.filter(
    (node) =>
      wiring.isEnd(node) && !isPlaceholder(node) && node.op !== 'Const' && node.op !== 'NoOp',
  );
  for (const { id } of ends.flatMap((node) => results.get(node) ?? [])) graph.outputs.push(id);
  if (main !== graph) return {};
  return {
    outputs: ends.map((node) => ({ name: node.name ?? '', type: results.get(node)?.at(0)?.type })),
  };
}
