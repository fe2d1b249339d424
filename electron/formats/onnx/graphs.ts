import type { ElementRef } from '../../contract/element';
import type { ByteStringId } from '../../io/byte-table';
import type { DecodingNotes } from '../../io/protobuf/decode';
import { FieldScanner, tagOf, type SharedBytes } from '../../io/protobuf/scan';
import type { ModelBuilder } from '../../model/builder';
import { IdMap } from '../../model/id-map';
import { NONE, operationLabel } from '../../model/model';
import type { Graph, Operation, PropertyGroup, ValueId } from '../../model/model';
import type { MutableValue } from '../../model/rows';
import type { Tensor } from '../../model/tensor/tensor';
import type { Violation } from '../../model/validation';
import type { ValueType } from '../../model/value-type';
import { undefinedValue } from '../warnings';
import { schema, type FunctionProto, type GraphProto, type ValueInfoProto } from './messages';
import type { NodeKind, NodeReader, Nodes } from './nodes';
import { graphProperties, valueProperties } from './properties';
import type { SmallWeights } from './small-weights';
import type { TensorReader } from './tensors';
import { completeType, readType } from './types';

/** The state that all the graphs of one model or function share. */
export interface GraphContext {
  readonly builder: ModelBuilder;
  readonly notes: DecodingNotes;
  readonly tensors: TensorReader;
  readonly smallWeights: SmallWeights;
  readonly descriptions: SharedBytes<Description | undefined>;
  readonly nodes: NodeReader;
  /** The violations that runtimes refuse although the file can be read. */
  readonly violations: Violation[];
  /** Up to IR 3 every weight had to be listed as an input, so being listed meant nothing. */
  readonly listedWeightsAreDefaults: boolean;
}

/** The type and properties that a `ValueInfoProto` gives its value. */
interface Description {
  readonly type: ValueType | undefined;
  readonly properties: readonly PropertyGroup[];
}

const VALUE_INFO = schema.type('onnx.ValueInfoProto');
const VALUE_NAME = tagOf(VALUE_INFO, 'name');

export function sharedDescriptions(): GraphContext['descriptions'] {
  return schema.sharing(VALUE_INFO, (rest: ValueInfoProto) =>
    rest.name != null ? undefined : descriptionOf(rest),
  );
}

/** Fills one graph, turning ONNX's edges by name into values. */
export class GraphReader {
  /** The value that each interned name stands for in this graph. */
  private readonly scope = new IdMap();
  private hasRepeats = false;

  constructor(
    private readonly context: GraphContext,
    private readonly graph: Graph,
    private readonly outer?: GraphReader,
  ) {}

  read(proto: GraphProto): void {
    this.readWeights(proto);
    for (const info of proto.input ?? []) this.readInput(info);
    this.readNodes(this.context.nodes.read(proto));
    for (const info of proto.output ?? []) this.readOutput(info);
    this.readValueInfo(proto);
  }

  /** A function's body is a graph whose inputs and outputs are bare names. */
  readBody(proto: FunctionProto): void {
    for (const name of proto.input ?? []) this.readInput({ name });
    this.readNodes(this.context.nodes.read(proto));
    for (const name of proto.output ?? []) this.readOutput({ name });
    this.readValueInfo(proto);
  }

  private readWeights(proto: GraphProto): void {
    const { builder, notes, tensors, smallWeights } = this.context;
    const take = (bytes: Buffer, start: number, end: number): boolean => {
      const id = smallWeights.add(this.graph, bytes, start, end);
      if (id !== undefined) this.introduce(id);
      return id !== undefined;
    };
    const add = (tensor: Tensor): MutableValue => {
      const value = builder.addValue(this.graph, this.intern(tensor.name), 'weight');
      builder.setTensor(value, tensor);
      this.introduce(value.id);
      return value;
    };
    for (const initializer of notes.each(proto, 'initializer', take)) {
      const value = add(tensors.dense(initializer));
      if (initializer.docString || initializer.metadataProps?.length) {
        value.properties = valueProperties(initializer);
      }
    }
    for (const initializer of proto.sparseInitializer ?? []) add(tensors.sparse(initializer));
  }

  private readInput(info: ValueInfoProto): void {
    const { builder, listedWeightsAreDefaults } = this.context;
    const name = this.intern(info.name);
    const weight = this.scope.get(name);
    if (builder.values[weight]?.origin === 'weight') {
      return builder.columns.isOverridable.set(weight, listedWeightsAreDefaults);
    }
    const { id } = builder.addValue(this.graph, name, 'input');
    this.introduce(id);
    this.describe(id, info);
  }

  private readOutput(info: ValueInfoProto): void {
    const id = this.use(this.intern(info.name));
    this.graph.outputs.push(id);
    // A type that a branch states for an outer value may hold in that branch only.
    if (this.context.builder.values[id].graph === this.graph.id) this.describe(id, info);
  }

  private readValueInfo(proto: GraphProto | FunctionProto): void {
    const { builder, notes, descriptions } = this.context;
    const scanner = new FieldScanner();
    const take = (bytes: Buffer, start: number, end: number): boolean => {
      scanner.reset(bytes, start, end);
      const description = scanner.take(VALUE_NAME) && descriptions.of(bytes, scanner.end, end);
      if (!description) return false;
      this.apply(
        this.scope.get(builder.columns.names.internName(bytes, scanner.start, scanner.end)),
        description,
      );
      return true;
    };
    for (const info of notes.each(proto, 'valueInfo', take)) {
      this.describe(this.scope.get(this.intern(info.name)), info);
    }
  }

  private readNodes(nodes: Nodes): void {
    // Results come first, because nodes are often not in an order in which they could run.
    const { starts, items: names, rows } = nodes.outputs;
    const results = new Int32Array(starts[rows]);
    for (let at = 0; at < results.length; at++) results[at] = this.addResult(names[at]);
    const fixed = this.hasRepeats ? lastConstants(nodes, results) : undefined;
    for (const [name, id] of fixed ?? []) this.scope.set(name, id);
    for (let node = 0; node < rows; node++) {
      this.readNode(nodes, node, results);
      // Where a name is written twice, later readers get the later result.
      for (let at = starts[node]; fixed && at < starts[node + 1]; at++) {
        if (names[at] !== NONE && !fixed.has(names[at])) this.scope.set(names[at], results[at]);
      }
    }
  }

  private addResult(name: ByteStringId): ValueId {
    if (name === NONE) return NONE;
    const { id } = this.context.builder.addValue(this.graph, name, 'result');
    if (this.scope.get(name) === NONE) this.scope.set(name, id);
    else this.warnOfRepeat(id);
    return id;
  }

  /** Defines a name. Of several weights or inputs with one name, the last is read. */
  private introduce(id: ValueId): void {
    const { names, valueName } = this.context.builder.columns;
    if (this.scope.get(valueName[id]) !== NONE && names.lengthOf(valueName[id]) > 0)
      this.warnOfRepeat(id);
    this.scope.set(valueName[id], id);
  }

  private warnOfRepeat(id: ValueId): void {
    const { builder } = this.context;
    this.hasRepeats = true;
    builder.warnOfDefect(`“${builder.values[id].name}” is defined more than once.`, refer(id));
  }

  private readNode(nodes: Nodes, node: number, results: Int32Array): void {
    const { builder } = this.context;
    const { inputs, outputs } = nodes;
    const first = outputs.starts[node];
    const last = outputs.starts[node + 1];
    for (let at = inputs.starts[node]; at < inputs.starts[node + 1]; at++) {
      const name = inputs.items[at];
      const id = name === NONE ? NONE : this.use(name);
      // In a subgraph, `x = Relu(x)` reads the outer x, which it then hides.
      const isOwnResult = this.outer && id !== NONE && results.subarray(first, last).includes(id);
      const hidden = isOwnResult ? this.outer.find(name) : NONE;
      builder.columns.inputs.push(hidden === NONE ? id : hidden);
    }
    for (let at = first; at < last; at++) builder.columns.outputs.push(results[at]);

    const kind = nodes.kinds[node];
    const operation = builder.endOperation(this.graph, nodes.names[node], kind);
    const isConstant =
      kind.operator.trait === 'constant' && first < last && results[first] !== NONE;
    if (isConstant && kind.constant)
      builder.setTensor(builder.values[results[first]], kind.constant);
    else if (kind.errors.length > 0) this.warnOfErrors(operation, kind);
    for (const name of kind.mistyped) {
      const message = `${kind.operator.name} does not state the type that its attribute “${name}” has`;
      this.context.violations.push({ kind: 'attribute', place: operation, message });
    }
    if (kind.subgraphs.length > 0) this.readSubgraphs(operation, kind);
  }

  private warnOfErrors(operation: Operation, { errors }: NodeKind): void {
    for (const [name, error] of errors) {
      this.context.builder.warn(
        `The attribute “${name}” of ${operationLabel(operation)} cannot be read: ${error}.`,
        { kind: 'operation', id: operation.id },
      );
    }
  }

  private readSubgraphs(owner: Operation, { subgraphs }: NodeKind): void {
    for (const [name, proto] of subgraphs) {
      const graph = this.context.builder.addGraph({
        name,
        parent: { kind: 'operation', id: owner.id },
        properties: graphProperties(proto),
      });
      new GraphReader(this.context, graph, this).read(proto);
    }
  }

  private intern(name: string | null | undefined): ByteStringId {
    return this.context.builder.columns.names.internText(name ?? '');
  }

  private find(name: ByteStringId): ValueId {
    const own = this.scope.get(name);
    return own === NONE && this.outer ? this.outer.find(name) : own;
  }

  /** The value that a name stands for here. A name that stands for nothing gets one, marked so. */
  private use(name: ByteStringId): ValueId {
    const known = this.find(name);
    if (known !== NONE) return known;
    const value = undefinedValue(this.context.builder, this.graph, name);
    this.scope.set(name, value.id);
    return value.id;
  }

  private describe(id: ValueId, info: ValueInfoProto): void {
    const { builder, notes } = this.context;
    const error = id !== NONE && notes.damage(info);
    if (!error) return this.apply(id, descriptionOf(info));
    builder.warn(`The type of “${builder.values[id].name}” cannot be read: ${error}.`, refer(id));
  }

  /** The first type stated for a value holds, and later ones fill its gaps. Data overrules all. */
  private apply(id: ValueId, { type, properties }: Description): void {
    if (id === NONE) return;
    const { values, columns } = this.context.builder;
    const value = values[id];
    if (!columns.hasData(id)) value.type = completeType(value.type, type);
    if (value.properties.length === 0) value.properties = properties;
  }
}

function descriptionOf(info: ValueInfoProto): Description {
  return { type: readType(info.type), properties: valueProperties(info) };
}

/** Runtimes turn constants into weights, so of those with one name all readers get the last. */
function lastConstants({ kinds, outputs }: Nodes, results: Int32Array): Map<ByteStringId, ValueId> {
  const computed = new Set(
    kinds.flatMap(({ operator }, node) => (operator.name === 'Constant' ? [] : outputs.of(node))),
  );
  const last = new Map<ByteStringId, ValueId>();
  results.forEach((id, at) => {
    if (id !== NONE && !computed.has(outputs.items[at])) last.set(outputs.items[at], id);
  });
  return last;
}

function refer(id: ValueId): ElementRef {
  return { kind: 'value', id };
}
