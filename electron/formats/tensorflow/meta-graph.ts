import { THE_MODEL, type ElementRef } from '../../contract/element';
import type { FileError } from '../../io/input-error';
import type { Declaration, Graph, GraphId, Ports, ValueId } from '../../model/model';
import { AttributeReader } from './attributes';
import { Bindings, isVariable } from './bindings';
import { dataInputs, type Body } from './body';
import type { Checkpoint } from './checkpoint/checkpoint';
import type { Context } from './context';
import { GraphReader } from './graphs';
import { Library } from './library';
import type { MetaGraphProto, NodeProto, SignatureProto } from './messages';
import { Definitions } from './operators';
import { byKey, entriesOf, referencesOf, signaturesOf } from './serving';
import { shapeOf, typeOf } from './types';
import { isPlaceholder, type Values } from './values';
import { Variables } from './variables';

/** The last version of graphs in which a placeholder with no axes may have any shape. */
const AMBIGUOUS_SCALARS = 21;

const NO_OUTPUT = /^(Const|NoOp|Assign|AssignVariableOp|IsVariableInitialized|VarIsInitializedOp)$/;
/** The nodes that TensorFlow adds to every variable. */
const VARIABLE_READ = /\/(read|Read\/ReadVariableOp)$/;

/** The state that all the meta graphs of a file share. */
export interface FileContext extends Pick<Context, 'builder' | 'notes' | 'allowResults'> {
  readonly checkpoint: Checkpoint | FileError;
}

export interface MetaGraph {
  /** The graph that is shown first. */
  readonly main: Graph;
  readonly top: Graph;
  readonly variables: Variables;
  readonly ports: ReadonlyMap<GraphId, Ports>;
  /** The values of the top graph that the first signature gives, if there is one. */
  readonly fetched?: readonly ValueId[];
  /** The declared inputs; undefined where they are those of the main graph. */
  readonly inputs?: Declaration[];
  readonly outputs?: Declaration[];
}

export function portsIn(metaGraphs: readonly MetaGraph[]): Map<GraphId, Ports> {
  return new Map(metaGraphs.flatMap(({ ports }) => [...ports]));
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
    ports: reader.ports,
    ...(signatures.length > 0 ? markServed(signatures, top) : markEnds(context, top, main)),
  };
}

function contextFor({ checkpoint, ...file }: FileContext, proto: MetaGraphProto): Context {
  const attributes = new AttributeReader(file.notes);
  const library = new Library(proto.graphDef ?? {});
  const variables = new Variables(proto, library, checkpoint, file.notes);
  const producer = proto.graphDef?.versions?.producer;
  return {
    ...file,
    attributes,
    library,
    variables,
    definitions: new Definitions(proto.metaInfoDef?.strippedOpList?.op ?? [], library, attributes),
    bindings: new Bindings(library, (body) => variables.capturedBy(body)),
    results: new Map(),
    hasAmbiguousScalars: Boolean(producer && producer <= AMBIGUOUS_SCALARS),
  };
}

type Declared = Pick<MetaGraph, 'inputs' | 'outputs' | 'fetched'>;

/** The top graph gives the outputs of all signatures, and the model declares those of the first. */
function markServed(signatures: readonly SignatureProto[], top: Values): Declared {
  const given = signatures.map(({ outputs }) =>
    byKey(outputs).flatMap(([, info]) => referencesOf(info).map((each) => top.use(each).id)),
  );
  for (const id of new Set(given.flat())) top.graph.outputs.push(id);
  const [{ inputs, outputs }] = signatures;
  return { inputs: declarationsOf(inputs), outputs: declarationsOf(outputs), fetched: given[0] };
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
  const ends = body.nodes.filter((node) => wiring.isEnd(node) && givesOutput(body, node));
  for (const { id } of ends.flatMap((node) => results.get(node) ?? [])) graph.outputs.push(id);
  if (main !== graph) return {};
  return {
    outputs: ends.map((node) => ({ name: node.name ?? '', type: results.get(node)?.at(0)?.type })),
  };
}

/** An unused node does not, if it only holds a value, or initializes, tests or reads a variable. */
function givesOutput(body: Body, node: NodeProto): boolean {
  if (isPlaceholder(node) || isVariable(node) || NO_OUTPUT.test(node.op ?? '')) return false;
  const read = VARIABLE_READ.test(node.name ?? '') && body.nodeBehind(dataInputs(node)[0]);
  return !(read && isVariable(read));
}
