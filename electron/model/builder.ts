import { THE_MODEL, type ElementRef } from '../contract/element';
import { counted } from '../contract/wording';
import { checkLimit } from '../io/limits';
import type { Capabilities } from './capabilities';
import { NONE } from './model';
import type {
  Container,
  Graph,
  GraphId,
  Model,
  Operation,
  OperationId,
  Property,
  PropertyGroup,
  Value,
  ValueOrigin,
  Warning,
} from './model';
import { typeOfTensor, type Tensor } from './tensor/tensor';

type Draft<T, Required extends keyof T, Optional extends keyof T> = Pick<T, Required> &
  Partial<Pick<T, Optional>>;

export type ContainerDraft = Draft<Container, 'name', 'tag' | 'parent' | 'properties'>;
export type GraphDraft = Draft<
  Graph,
  'name',
  'tag' | 'label' | 'operationTag' | 'note' | 'entryName' | 'parent' | 'properties'
>;
export type OperationDraft = Draft<
  Operation,
  'name' | 'operator' | 'inputs' | 'outputs',
  | 'scope'
  | 'inputNames'
  | 'firstSetting'
  | 'attributes'
  | 'badge'
  | 'callee'
  | 'readDefinedAt'
  | 'properties'
>;
export type ModelDraft = Draft<
  Model,
  'format' | 'formatLabel' | 'mainGraph',
  'properties' | 'lists' | 'inputs' | 'outputs' | keyof Capabilities
>;

/** Shared by the many elements that have no attributes, subgraphs or properties. */
const NOTHING: readonly never[] = Object.freeze([]);

/** What every format fills. It keeps producers, users, waiters and owners consistent. */
export class ModelBuilder {
  private readonly containers: Container[] = [];
  private readonly graphs: Graph[] = [];
  private readonly operations: Operation[] = [];
  private readonly values: Value[] = [];
  private readonly warnings: Warning[] = [];
  private readonly waiters = new Map<OperationId, OperationId[]>();
  /** How many tensors lack their file, by the fault that names it. */
  private readonly missingFiles = new Map<string, number>();
  /** The values whose data the file leaves out, by the fault that says so. */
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
      const owner = this.operations[graph.owner];
      owner.subgraphs = [...owner.subgraphs, graph.id];
    }
    return graph;
  }

  addValue(graph: Graph, name: string, origin: ValueOrigin): Value {
    const value: Value = {
      id: this.values.length,
      graph: graph.id,
      name,
      origin,
      type: undefined,
      inferredType: undefined,
      tensor: undefined,
      producer: NONE,
      users: [],
      isOverridable: false,
      properties: NOTHING,
    };
    this.values.push(value);
    if (origin === 'input') graph.inputs.push(value.id);
    if (origin === 'weight') graph.weights.push(value.id);
    return value;
  }

  addWeight(graph: Graph, tensor: Tensor): Value {
    const value = this.addValue(graph, tensor.name, 'weight');
    this.setTensor(value, tensor);
    return value;
  }

  /** Gives a value its data and the type of that data, and warns if the data is at fault. */
  setTensor(value: Value, tensor: Tensor): void {
    value.tensor = tensor;
    value.type = typeOfTensor(tensor);
    if (tensor.fault && tensor.lacksFile) {
      this.missingFiles.set(tensor.fault, (this.missingFiles.get(tensor.fault) ?? 0) + 1);
    } else if (tensor.fault && tensor.faultKind === 'left-out') {
      const { first = value, count = 0 } = this.leftOut.get(tensor.fault) ?? {};
      this.leftOut.set(tensor.fault, { first, count: count + 1 });
    } else if (tensor.fault) {
      const element: ElementRef = { kind: 'value', id: value.id };
      this.warn(`The data of “${value.name}” cannot be read: ${tensor.fault}.`, element);
    }
  }

  addOperation(graph: Graph, draft: OperationDraft): Operation {
    const id = this.operations.length;
    checkLimit('operations', id + 1);
    const operation: Operation = {
      id,
      graph: graph.id,
      name: draft.name,
      scope: draft.scope,
      operator: draft.operator,
      inputs: draft.inputs,
      outputs: draft.outputs,
      inputNames: draft.inputNames,
      firstSetting: draft.firstSetting ?? draft.inputs.length,
      controlInputs: NOTHING,
      waiters: NOTHING,
      attributes: draft.attributes ?? NOTHING,
      badge: draft.badge,
      subgraphs: NOTHING,
      callee: draft.callee ?? NONE,
      readDefinedAt: draft.readDefinedAt,
      properties: draft.properties ?? NOTHING,
    };
    this.operations.push(operation);
    graph.operations.push(id);
    for (const input of draft.inputs) {
      const users = this.values[input]?.users;
      if (users && users.at(-1) !== id) users.push(id);
    }
    for (const output of draft.outputs) {
      if (output !== NONE) this.values[output].producer = id;
    }
    return operation;
  }

  /** Once for an operation, when all that it waits for are added: they may follow it in the file. */
  setControlInputs(operation: Operation, awaited: readonly OperationId[]): void {
    operation.controlInputs = [...new Set(awaited)];
    for (const id of operation.controlInputs) {
      const waiters = this.waiters.get(id) ?? [];
      waiters.push(operation.id);
      this.waiters.set(id, waiters);
      this.operations[id].waiters = waiters;
    }
  }

  warn(message: string, element?: ElementRef): void {
    this.warnings.push({ message, element });
  }

  /** For a fault that leaves nothing of the file unread, such as a name that is defined twice. */
  warnOfDefect(message: string, element?: ElementRef): void {
    this.warnings.push({ message, element, isFullyRead: true });
  }

  /** Inputs and outputs that the draft does not declare are those of the main graph. */
  finish(draft: ModelDraft): Model {
    const { containers, graphs, operations, values } = this;
    const missingFiles = [...this.missingFiles].map(([fault, count]) => ({
      message: `The data of ${counted(count, 'weight')} cannot be read: ${fault}.`,
    }));
    const leftOut = [...this.leftOut].map(([fault, { first, count }]): Warning => {
      const others = count > 1 ? ` and ${counted(count - 1, 'other weight')}` : '';
      const message = `The data of “${first.name}”${others} cannot be read: ${fault}.`;
      return { message, element: { kind: 'value', id: first.id } };
    });
    const main = graphs[draft.mainGraph];
    return {
      properties: NOTHING,
      inputs: main.inputs.map((id) => values[id]),
      outputs: main.outputs.map((id) => values[id]),
      ...draft,
      containers,
      graphs,
      operations,
      values,
      warnings: [...missingFiles, ...leftOut, ...this.warnings],
    };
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

export type Fact = readonly [
  name: string,
  value: string | number | bigint | null | undefined,
  readData?: Property['readData'],
];

/** A group of the facts that have a value, or no group if none has. */
export function propertyGroup(title: string, facts: readonly Fact[]): PropertyGroup[] {
  const properties = facts.flatMap(([name, value, readData]): Property[] =>
    value == null || value === ''
      ? []
      : [{ name, value: String(value), ...(readData && { readData }) }],
  );
  return properties.length > 0 ? [{ title, properties }] : [];
}

/** Marks the properties that a comparison counts: all, or those whose names pass the test. */
export function binding(
  groups: readonly PropertyGroup[],
  test: (name: string) => boolean = () => true,
): PropertyGroup[] {
  return groups.map(({ title, properties }) => ({
    title,
    properties: properties.map((each) => (test(each.name) ? { ...each, isBinding: true } : each)),
  }));
}
