import { THE_MODEL, type ElementRef } from '../contract/element';
import { counted } from '../contract/wording';
import type { ByteStringId } from '../io/byte-table';
import { checkLimit } from '../io/limits';
import { Columns } from './columns';
import { NONE, type Capabilities } from './model';
import type {
  Container,
  Graph,
  GraphId,
  Model,
  Operation,
  OperationId,
  Value,
  ValueOrigin,
  Warning,
} from './model';
import { MutableOperation, MutableValue } from './rows';
import type { Tensor } from './tensor/tensor';

type Draft<T, Required extends keyof T, Optional extends keyof T> = Pick<T, Required> &
  Partial<Pick<T, Optional>>;

export type ContainerDraft = Draft<Container, 'name', 'tag' | 'parent' | 'properties'>;
export type GraphDraft = Draft<
  Graph,
  'name',
  'tag' | 'label' | 'operationTag' | 'note' | 'entryName' | 'parent' | 'properties'
>;
/** All of an operation but its name and its edges. Many operations may share one. */
export type OperationKind = Draft<
  Operation,
  'operator',
  | 'alias'
  | 'scope'
  | 'inputNames'
  | 'firstConstantOperand'
  | 'attributes'
  | 'badge'
  | 'callee'
  | 'readDefinedAt'
  | 'properties'
>;
export type OperationDraft = OperationKind & Pick<Operation, 'name' | 'inputs' | 'outputs'>;
export type ModelDraft = Draft<
  Model,
  'format' | 'formatLabel' | 'mainGraph',
  | 'dialect'
  | 'source'
  | 'properties'
  | 'lists'
  | 'isWeightsOnly'
  | 'isInModuleOrder'
  | 'inputs'
  | 'outputs'
  | keyof Capabilities
>;

const NOTHING: readonly never[] = Object.freeze([]);

/** Every reader fills a builder, which keeps producers, users and owners consistent. */
export class ModelBuilder {
  readonly columns = new Columns();
  readonly operations: MutableOperation[] = [];
  readonly values: MutableValue[] = [];
  private readonly containers: Container[] = [];
  readonly graphs: Graph[] = [];
  private readonly warnings: Warning[] = [];
  /** How many tensors lack their file, by the error that names it. */
  private readonly missingFiles = new Map<string, number>();
  /** The values whose data the file leaves out, by the error that says so. */
  private readonly leftOut = new Map<string, { first: Value; count: number }>();

  addContainer(draft: ContainerDraft): ElementRef {
    const id = this.containers.length;
    this.containers.push({ id, parent: THE_MODEL, properties: NOTHING, ...draft });
    return { kind: 'container', id };
  }

  /** A graph whose parent is an operation, or a container in one, is owned by that operation. */
  addGraph(draft: GraphDraft): Graph {
    const parent = draft.parent ?? THE_MODEL;
    const graph: Graph = {
      id: this.graphs.length,
      owner: this.operationAround(parent),
      inputs: [],
      outputs: [],
      weights: [],
      operations: [],
      properties: NOTHING,
      ...draft,
      parent,
    };
    this.graphs.push(graph);
    if (graph.owner !== NONE) {
      checkLimit('subgraphDepth', this.depthOf(graph));
      this.columns.subgraphs.set(graph.owner, [
        ...this.operations[graph.owner].subgraphs,
        graph.id,
      ]);
    }
    return graph;
  }

  /** `name` may be an entry of `columns.names` already. */
  addValue(graph: Graph, name: string | ByteStringId, origin: ValueOrigin): MutableValue {
    const id = this.columns.addValue(graph.id, this.nameId(name), origin);
    if (origin === 'input') graph.inputs.push(id);
    if (origin === 'weight') graph.weights.push(id);
    return (this.values[id] = new MutableValue(this.columns, id));
  }

  addWeight(graph: Graph, tensor: Tensor): MutableValue {
    const value = this.addValue(graph, tensor.name, 'weight');
    this.setTensor(value, tensor);
    return value;
  }

  /** Gives a value its data and the type of that data, and warns if the data is unreadable. */
  setTensor(value: Value, tensor: Tensor): void {
    this.columns.tensor.set(value.id, tensor);
    this.columns.type.set(value.id, undefined);
    if (tensor.error && tensor.lacksFile) {
      this.missingFiles.set(tensor.error, (this.missingFiles.get(tensor.error) ?? 0) + 1);
    } else if (tensor.error && tensor.errorKind === 'left-out') {
      const { first = value, count = 0 } = this.leftOut.get(tensor.error) ?? {};
      this.leftOut.set(tensor.error, { first, count: count + 1 });
    } else if (tensor.error) {
      const element: ElementRef = { kind: 'value', id: value.id };
      this.warn(`The data of “${value.name}” cannot be read: ${tensor.error}.`, element);
    }
  }

  addOperation(graph: Graph, draft: OperationDraft): MutableOperation {
    for (const id of draft.inputs) this.columns.inputs.push(id);
    for (const id of draft.outputs) this.columns.outputs.push(id);
    return this.endOperation(graph, draft.name, draft);
  }

  /** Adds an operation whose edges the reader has pushed to `columns.inputs` and `outputs`. */
  endOperation(graph: Graph, name: string | ByteStringId, kind: OperationKind): MutableOperation {
    const { columns } = this;
    checkLimit('operations', columns.operationCount + 1);
    const id = columns.addOperation(graph.id, this.nameId(name), kind.operator);
    const {
      attributes,
      scope,
      inputNames,
      firstConstantOperand,
      badge,
      callee,
      readDefinedAt,
      properties,
    } = kind;
    if (attributes?.length) columns.attributes.set(id, attributes);
    if (kind.alias) columns.alias.set(id, kind.alias);
    if (scope) columns.scope.set(id, scope);
    if (inputNames) columns.inputNames.set(id, inputNames);
    if (firstConstantOperand !== undefined)
      columns.firstConstantOperand.set(id, firstConstantOperand);
    if (badge) columns.badge.set(id, badge);
    if (callee !== undefined && callee !== NONE) columns.callee.set(id, callee);
    if (readDefinedAt) columns.readDefinedAt.set(id, readDefinedAt);
    if (properties?.length) columns.operationProperties.set(id, properties);
    graph.operations.push(id);
    return (this.operations[id] = new MutableOperation(columns, id));
  }

  /** Sets control dependencies, once all are added: they may follow the operation in the file. */
  setControlInputs(operation: Operation, awaited: readonly OperationId[]): void {
    const { controlInputs, controlUsers } = this.columns;
    controlInputs.set(operation.id, awaited.length > 0 ? [...new Set(awaited)] : undefined);
    for (const id of operation.controlInputs) {
      if (!controlUsers.get(id)?.push(operation.id)) controlUsers.set(id, [operation.id]);
    }
  }

  warn(message: string, element?: ElementRef): void {
    this.warnings.push({ message, element });
  }

  /** Warns of an error that leaves nothing unread, such as a name that is defined twice. */
  warnOfDefect(message: string, element?: ElementRef): void {
    this.warnings.push({ message, element, isFullyRead: true });
  }

  /** Inputs and outputs that the draft does not declare are those of the main graph. */
  finish(draft: ModelDraft): Model {
    const { columns, containers, graphs, operations, values } = this;
    const missingFiles = [...this.missingFiles].map(([error, count]) => ({
      message: `The data of ${counted(count, 'weight')} cannot be read: ${error}.`,
    }));
    const leftOut = [...this.leftOut].map(([error, { first, count }]): Warning => {
      const others = count > 1 ? ` and ${counted(count - 1, 'other weight')}` : '';
      const message = `The data of “${first.name}”${others} cannot be read: ${error}.`;
      return { message, element: { kind: 'value', id: first.id } };
    });
    const main = graphs[draft.mainGraph];
    return {
      properties: NOTHING,
      inputs: main.inputs.map((id) => values[id]),
      outputs: main.outputs.map((id) => values[id]),
      ...draft,
      columns,
      containers,
      graphs,
      operations,
      values,
      warnings: [...missingFiles, ...leftOut, ...this.warnings],
    };
  }

  private nameId(name: string | ByteStringId): ByteStringId {
    return typeof name === 'string' ? this.columns.names.addText(name) : name;
  }

  private operationAround(element: ElementRef): OperationId {
    let around = element;
    while (around.kind === 'container') around = this.containers[around.id].parent;
    return around.kind === 'operation' ? around.id : NONE;
  }

  private depthOf(graph: Graph): number {
    let depth = 0;
    for (let id: GraphId = graph.id; this.graphs[id].owner !== NONE; depth++) {
      id = this.operations[this.graphs[id].owner].graph;
    }
    return depth;
  }
}
