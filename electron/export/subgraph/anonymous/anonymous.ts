// An anonymous part is written anew, from what is known to be safe. No byte of the file is copied,
// so nothing that is unknown here, such as a later version's field, can pass.
import type { Kept } from '../../../contract/outputs-api';
import { AttributeType, type FunctionProto, type NodeProto } from '../../../formats/onnx/messages';
import type { OpsetProto, ValueInfoProto } from '../../../formats/onnx/messages';
import { STANDARD_DOMAIN, isOnnxOperator } from '../../../formats/onnx/opset';
import { schemaOf } from '../../../formats/onnx/schemas';
import { InputError } from '../../../io/input-error';
import { referencedName } from '../../../model/attribute';
import { NONE, operationLabel } from '../../../model/model';
import type { Graph, Model, Operation, Value, ValueId } from '../../../model/model';
import { writeType, type Draft, type GraphDraft, type ModelDraft } from '../../onnx/write';
import type { BoundaryValue, Subgraph } from '../subgraph';
import { AttributeWriter } from './attribute-writer';
import { Aliases, ConstantWriter } from './constants';
import { DataFlow } from './data-flow';
import { Needs } from './needs';
import { wordsOf } from './operands';
import { madeUpSparse } from './tensors';

/** From this version on, a weight need not be listed as an input. */
const MIN_IR_VERSION = 4;
const FUNCTION_DOMAIN = 'local';

/** Operators whose attributes hold a compiled model, or whose values the runtime finds by name. */
const OPAQUE_OPERATORS = wordsOf(
  'EPContext Snpe Gradient BeamSearch GreedySearch Sampling WhisperBeamSearch',
);

/** Throws an `InputError` if the part needs something that may be private. */
export function anonymousModel(
  model: Model,
  part: Subgraph,
  irVersion: number,
): { draft: ModelDraft; kept: Kept[] } {
  const writer = new AnonymousWriter(model, part);
  return {
    draft: { irVersion: Math.max(irVersion, MIN_IR_VERSION), ...writer.write() },
    kept: writer.constants.kept,
  };
}

class AnonymousWriter {
  readonly constants: ConstantWriter;
  private readonly attributes: AttributeWriter;
  private readonly aliases = new Aliases();
  /** The version of each domain that the function or the main graph being written uses. */
  private imports = new Map<string, number>();
  /** and the attributes of a caller that are referred to. */
  private references = new Set<string>();

  constructor(
    private readonly model: Model,
    private readonly part: Subgraph,
  ) {
    const flow = new DataFlow(model, part);
    this.constants = new ConstantWriter(new Needs(flow, part.typing));
    this.attributes = new AttributeWriter(model, flow, this.constants, this.aliases);
  }

  write(): ModelDraft {
    const { operations, inputs, outputs, weights } = this.part;
    const graph = this.graph(operations, inputs, outputs, weights);
    const own = this.imports;
    const functions = this.part.functions.map((each) => this.function(each));
    const further = functions.flatMap(({ opsetImport = [] }) => opsetImport);
    const byDomain = new Map([...further, ...opsetsOf(own)].map((each) => [each.domain, each]));
    return { opsetImport: [...byDomain.values()], graph, functions };
  }

  private graph(
    operations: readonly Operation[],
    inputs: readonly BoundaryValue[],
    outputs: readonly BoundaryValue[],
    weights: readonly Value[],
  ): GraphDraft {
    const { constants } = this;
    const defaults = weights.filter(({ isOverridable }) => isOverridable).map(asDense);
    const input = [...inputs, ...defaults].map((end) => this.declaration(end));
    const stored = weights.flatMap((value) => {
      const { id, tensor } = value;
      return tensor
        ? { value, tensor, name: this.name(id), isSparse: constants.staysSparse(value, tensor) }
        : [];
    });
    const ends = new Set(outputs.map(({ value }) => value));
    const typed = operations
      .flatMap((operation) => this.valuesOf(operation.outputs))
      .filter((value) => value.type && !value.tensor && !ends.has(value));
    return {
      name: this.aliases.of('graph', operations),
      input,
      initializer: stored
        .filter(({ isSparse }) => !isSparse)
        .map(({ value, tensor, name }) => ({ name, ...constants.tensor(value, tensor) })),
      sparseInitializer: stored
        .filter(({ isSparse }) => isSparse)
        .map(({ tensor, name }) => madeUpSparse(tensor, name, constants.nextSeed())),
      node: operations.map((operation) => this.node(operation)),
      valueInfo: typed.map((value) => this.declaration(asDeclared(value))),
      output: outputs.map((end) => this.declaration(end)),
    };
  }

  private subgraph(graph: Graph): GraphDraft {
    const [inputs, outputs] = [graph.inputs, graph.outputs].map((ids) =>
      this.valuesOf(ids).map(asDeclared),
    );
    return this.graph(this.operationsOf(graph), inputs, outputs, this.valuesOf(graph.weights));
  }

  private function(graph: Graph): Draft<FunctionProto> & { opsetImport: Draft<OpsetProto>[] } {
    [this.imports, this.references] = [new Map<string, number>(), new Set<string>()];
    const node = this.operationsOf(graph).map((operation) => this.node(operation));
    const call = this.model.operations.find(({ callee }) => callee === graph.id);
    const defaults = this.attributes.ofCall(call?.operator.defaults ?? []);
    return {
      name: this.aliases.of('Function', graph.id),
      domain: FUNCTION_DOMAIN,
      input: graph.inputs.map((id) => this.name(id)),
      output: graph.outputs.map((id) => this.name(id)),
      attribute: [...this.references].filter(
        (name) => !defaults.some((each) => each.name === name),
      ),
      attributeProto: defaults,
      node,
      opsetImport: opsetsOf(this.imports),
    };
  }

  private node(operation: Operation): Draft<NodeProto> {
    for (const attribute of operation.attributes) {
      const reference = referencedName(attribute);
      if (reference !== undefined) this.references.add(this.aliases.of('attribute', reference));
    }
    const { domain, opType, version } = this.identify(operation);
    if (Number.isFinite(version)) this.imports.set(domain, version);
    const known = schemaOf(operation.operator)?.attributes;
    const subgraphs = operation.subgraphs.map((id) => {
      const graph = this.model.graphs[id];
      const name = known?.has(graph.name) ? graph.name : this.aliases.of('attribute', graph.name);
      return { name, type: AttributeType.GRAPH, g: this.subgraph(graph) };
    });
    return {
      input: operation.inputs.map((id) => this.name(id)),
      output: operation.outputs.map((id) => this.name(id)),
      name: this.aliases.of('node', operation.id),
      opType,
      attribute: [...this.attributes.ofOperation(operation), ...subgraphs],
      domain,
    };
  }

  /** Only the operators that have a public schema keep their names. */
  private identify(operation: Operation): { domain: string; opType: string; version: number } {
    const { operator, callee } = operation;
    if (!isOnnxOperator(operator)) {
      return { domain: FUNCTION_DOMAIN, opType: this.aliases.of('Function', callee), version: 1 };
    }
    const { domain, name, opset } = operator;
    if (!schemaOf(operator)) {
      const opType = this.aliases.of('Operator', `${domain}:${name}`);
      return { domain: this.aliases.of('custom', domain), opType, version: 1 };
    }
    if (OPAQUE_OPERATORS.has(name)) {
      throw new InputError(
        `the attributes of ${operationLabel(operation)} can be neither kept nor replaced; leave it out of the part`,
      );
    }
    return { domain: domain === STANDARD_DOMAIN ? '' : domain, opType: name, version: opset };
  }

  private declaration({ value, type }: BoundaryValue): Draft<ValueInfoProto> {
    return {
      name: this.name(value.id),
      type: writeType(type, (symbol) => this.aliases.of('size', symbol)),
    };
  }

  private name(id: ValueId): string {
    return id === NONE ? '' : this.aliases.of('value', id);
  }

  private operationsOf({ operations }: Graph): Operation[] {
    return operations.map((id) => this.model.operations[id]);
  }

  private valuesOf(ids: readonly ValueId[]): Value[] {
    return ids.flatMap((id) => this.model.values[id] ?? []);
  }
}

function asDeclared(value: Value): BoundaryValue {
  return { value, type: value.type };
}

/** Operators get a sparse weight as a dense tensor. */
function asDense(value: Value): BoundaryValue {
  const { type } = value;
  return { value, type: type?.kind === 'tensor' ? { ...type, isSparse: false } : type };
}

function opsetsOf(imports: ReadonlyMap<string, number>): Draft<OpsetProto>[] {
  return [...imports].map(([domain, version]) => ({ domain, version }));
}
