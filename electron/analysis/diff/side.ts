import { defaultVisibility } from '../../hierarchy/default-visibility';
import { allReadBy } from '../../model/captures';
import { IdLists } from '../../model/id-lists';
import { cached, lazily } from '../../model/memoize';
import { NONE, type Model, type Operation, type OperationId } from '../../model/model';
import type { Value, ValueId } from '../../model/model';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { factOfType } from '../../semantics/facts';
import { Node } from '../../semantics/node';
import { parametersIn } from '../../semantics/parameters';
import { sharedNodeOf } from '../../semantics/roles';
import { formsOf, type ValueWithData } from '../weights/stored';
import { both, type Both } from './both';
import { findConversions, type Conversions } from './conversions';
import { familyHasher, type Meanings } from './families';

/** One of the two models, wired as the comparison sees it. */
export class Side {
  /** Edges from each operation to its users. Constants are part of their users, and have none. */
  readonly edges: { readonly from: Int32Array; readonly to: Int32Array };
  readonly sources: IdLists;
  readonly readers: IdLists;

  /** How many real numbers a weight stands for. Only bytes can hold several each. */
  readonly sizeOf = cached((weight: ValueWithData): number => {
    const { elementType, shape } = weight.tensor;
    const count = elementCount(shape);
    return (elementType === 'uint8' && count > 1 && parametersIn(this.model, weight)) || count;
  });

  private readonly visibility = lazily(() => defaultVisibility(this.model));

  constructor(
    readonly model: Model,
    readonly meanings: Meanings,
    /** A hash of an operator's name that is equal, on both sides, for those that may be paired. */
    readonly hashFamily: (name: string) => number,
    /** The operations that the comparison looks through. */
    readonly hidden: Conversions,
  ) {
    const [from, to]: OperationId[][] = [[], []];
    for (const operation of model.operations) {
      if (hidden.has(operation.id)) continue;
      for (const input of allReadBy(model, operation)) {
        const value = this.valueAt(input);
        if (value && value.producer !== NONE && !value.layout) from.push(value.producer);
      }
      for (const awaited of operation.controlInputs) from.push(awaited);
      while (to.length < from.length) to.push(operation.id);
    }
    this.edges = { from: Int32Array.from(from), to: Int32Array.from(to) };
    this.sources = IdLists.grouping(this.edges.from, this.edges.to, model.operations.length);
    this.readers = IdLists.grouping(this.edges.to, this.edges.from, model.operations.length);
  }

  /** The value behind an argument, once the hidden operations are looked through. */
  valueAt(id: ValueId): Value | undefined {
    const { values } = this.model;
    let value: Value | undefined = id === NONE ? undefined : values[id];
    // An invalid file may have a cycle of them.
    for (let steps = this.hidden.size; steps > 0; steps--) {
      const passed: ValueId = (value && this.hidden.get(value.producer)) ?? NONE;
      if (passed === NONE || value?.layout) break;
      value = values[passed];
    }
    return value;
  }

  /** A value's users, with the owners of the subgraphs in which it is read. */
  usersOf(first: Value): readonly OperationId[] {
    const { values, operations, graphs } = this.model;
    if (this.hidden.size === 0 && graphs.length === 1) return first.users;
    const users = new Set(first.users);
    for (const id of users) {
      const { id: graph, owner } = graphs[operations[id].graph];
      if (graph !== first.graph && owner !== NONE) users.add(owner);
      if (!this.hidden.has(id)) continue;
      for (const user of values[operations[id].outputs[0]].users) users.add(user);
    }
    return [...users].filter((id) => !this.hidden.has(id));
  }

  /** Many formats name only results. */
  nameOf({ name, outputs }: Operation): string {
    return name || (this.model.values[outputs[0]]?.name ?? '');
  }

  /** An operation with its arguments by role; undefined if it has no shared meaning. */
  nodeOf(operation: Operation): Node | undefined {
    return Node.of(this.model, operation, (id) => factOfType(this.valueAt(id)?.type)).shared;
  }

  /** The real numbers, where a weight is stored as codes for them. */
  realTensorOf(weight: ValueWithData): Tensor {
    return formsOf(this.model, weight).dequantized ?? weight.tensor;
  }

  /** Whether an operation only prepares an argument of others, as shape arithmetic does. */
  isAuxiliary(id: OperationId): boolean {
    return !this.visibility().isDrawn(id);
  }
}

/**
 * Where one model has few of the other's conversions or none, all are looked through. Two that are
 * quantized alike have theirs compared.
 */
export function sidesOf(models: Both<Model>): Both<Side> {
  const meanings = both((side) =>
    models[side].operations.map((each) => sharedNodeOf(models[side], each)?.meaning?.operator),
  );
  const hashFamily = familyHasher(models, meanings);
  const conversions = both((side) => findConversions(models[side], meanings[side]));
  const counts = conversions.map(({ size }) => size);
  const areTwins = 2 * Math.min(...counts) < Math.max(...counts);
  return both((side) => {
    const hidden: Conversions = areTwins ? conversions[side] : new Map();
    return new Side(models[side], meanings[side], hashFamily, hidden);
  });
}
