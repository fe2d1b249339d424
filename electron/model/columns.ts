// Where a model's operations and values are stored. Code that visits all of them reads these
// arrays; all other code reads one row at a time, through `Operation` and `Value`.
import { indexesOf } from '../contract/lists';
import { ByteTable, doubled, type ByteStringId } from '../io/byte-table';
import type { Attribute } from './attribute';
import { IdLists } from './id-lists';
import { NONE, type GraphId, type OperationId, type ValueId } from './ids';
import { memoized } from './memoize';
import type { Operator } from './operator';
import type { PropertyGroup } from './properties';
import { typeOfTensor, type Tensor } from './tensor/tensor';
import type { ValueType } from './value-type';

/** `undefined` marks a name that is read but that nothing in the file defines. */
export const ORIGINS = ['result', 'input', 'weight', 'undefined'] as const;
export type ValueOrigin = (typeof ORIGINS)[number];

/** The facts about a value's data that are known without reading it. */
export type TensorLayout = Pick<Tensor, 'elementType' | 'shape' | 'error' | 'place'>;

/** Stands for many tensors of one layout, each of which is made when it is first asked for. */
export interface DeferredTensor extends TensorLayout {
  make(id: ValueId): Tensor;
}

const FIRST_CAPACITY = 64;
/** Thousands of constants may share one tensor. */
const sharedTypeOf = memoized(typeOfTensor);

/** A column that most formats, or most rows, leave empty. It takes no room until it is set. */
class SparseColumn<Item> {
  private readonly items: (Item | undefined)[] = [];

  get isEmpty(): boolean {
    return this.items.length === 0;
  }

  get(row: number): Item | undefined {
    return row < this.items.length ? this.items[row] : undefined;
  }

  set(row: number, item: Item | undefined): void {
    if (item === undefined && row >= this.items.length) return;
    // A gap would turn the array into a dictionary.
    while (this.items.length < row) this.items.push(undefined);
    this.items[row] = item;
  }
}

export class Columns {
  readonly names = new ByteTable();

  operationCount = 0;
  operationName: Int32Array = new Int32Array(FIRST_CAPACITY);
  operationGraph: Int32Array = new Int32Array(FIRST_CAPACITY);
  /** Indexes into `operators`. */
  operator: Int32Array = new Int32Array(FIRST_CAPACITY);
  readonly operators: Operator[] = [];
  readonly inputs = new IdLists();
  readonly outputs = new IdLists();
  readonly alias = new SparseColumn<string>();
  readonly attributes = new SparseColumn<readonly Attribute[]>();
  readonly scope = new SparseColumn<readonly string[]>();
  readonly inputNames = new SparseColumn<readonly string[]>();
  readonly firstConstantOperand = new SparseColumn<number>();
  readonly controlInputs = new SparseColumn<readonly OperationId[]>();
  readonly controlUsers = new SparseColumn<OperationId[]>();
  readonly badge = new SparseColumn<string>();
  readonly subgraphs = new SparseColumn<readonly GraphId[]>();
  readonly callee = new SparseColumn<GraphId>();
  readonly readDefinedAt = new SparseColumn<() => string | undefined>();
  readonly operationProperties = new SparseColumn<readonly PropertyGroup[]>();

  valueCount = 0;
  valueName: Int32Array = new Int32Array(FIRST_CAPACITY);
  valueGraph: Int32Array = new Int32Array(FIRST_CAPACITY);
  /** Indexes into `ORIGINS`. */
  origin: Int32Array = new Int32Array(FIRST_CAPACITY);
  producer: Int32Array = new Int32Array(FIRST_CAPACITY);
  readonly type = new SparseColumn<ValueType>();
  readonly tensor = new SparseColumn<Tensor | DeferredTensor>();
  readonly isOverridable = new SparseColumn<boolean>();
  readonly valueProperties = new SparseColumn<readonly PropertyGroup[]>();

  private readonly operatorIds = new Map<Operator, number>();
  private knownUsers: IdLists | undefined;

  /** The users of each value: each operation that reads it, once. */
  get users(): IdLists {
    return (this.knownUsers ??= this.inputs.inverted(this.valueCount));
  }

  /** Takes what was pushed to `inputs` and `outputs` since the last operation. */
  addOperation(graph: GraphId, name: ByteStringId, operator: Operator): OperationId {
    const id = this.operationCount++;
    if (id === this.operator.length) {
      this.operationName = doubled(this.operationName);
      this.operationGraph = doubled(this.operationGraph);
      this.operator = doubled(this.operator);
    }
    this.operationName[id] = name;
    this.operationGraph[id] = graph;
    this.operator[id] = this.operatorIds.get(operator) ?? this.addOperator(operator);
    const { inputs, outputs } = this;
    inputs.endRow();
    outputs.endRow();
    for (let at = outputs.starts[id]; at < outputs.starts[id + 1]; at++) {
      if (outputs.items[at] !== NONE) this.producer[outputs.items[at]] = id;
    }
    this.knownUsers = undefined;
    return id;
  }

  addValue(graph: GraphId, name: ByteStringId, origin: ValueOrigin): ValueId {
    const id = this.valueCount++;
    if (id === this.producer.length) {
      this.valueName = doubled(this.valueName);
      this.valueGraph = doubled(this.valueGraph);
      this.origin = doubled(this.origin);
      this.producer = doubled(this.producer);
    }
    this.valueName[id] = name;
    this.valueGraph[id] = graph;
    this.origin[id] = ORIGINS.indexOf(origin);
    this.producer[id] = NONE;
    this.knownUsers = undefined;
    return id;
  }

  operatorOf(id: OperationId): Operator {
    return this.operators[this.operator[id]];
  }

  runsGraphs(id: OperationId): boolean {
    return this.subgraphs.get(id) !== undefined || this.callee.get(id) !== undefined;
  }

  /** The operations whose operator passes a test, which is made once for each operator. */
  operationsWhere(test: (operator: Operator) => boolean): OperationId[] {
    const passes = this.operators.map(test);
    const ids: OperationId[] = [];
    if (!passes.includes(true)) return ids;
    for (let id = 0; id < this.operationCount; id++) if (passes[this.operator[id]]) ids.push(id);
    return ids;
  }

  valuesOfOrigin(origin: ValueOrigin): ValueId[] {
    return indexesOf(this.origin.subarray(0, this.valueCount), ORIGINS.indexOf(origin));
  }

  originOf(id: ValueId): ValueOrigin {
    return ORIGINS[this.origin[id]];
  }

  hasData(id: ValueId): boolean {
    return this.tensor.get(id) !== undefined;
  }

  tensorOf(id: ValueId): Tensor | undefined {
    const stored = this.tensor.get(id);
    if (!stored || !('make' in stored)) return stored;
    const tensor = stored.make(id);
    this.tensor.set(id, tensor);
    return tensor;
  }

  /** The one that the file states, or else that of the value's data. */
  typeOf(id: ValueId): ValueType | undefined {
    const stated = this.type.get(id);
    const tensor = stated ? undefined : this.tensorOf(id);
    if (tensor) this.type.set(id, sharedTypeOf(tensor));
    return stated ?? this.type.get(id);
  }

  private addOperator(operator: Operator): number {
    this.operatorIds.set(operator, this.operators.length);
    return this.operators.push(operator) - 1;
  }
}
