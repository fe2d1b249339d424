import { allReadBy } from '../../model/captures';
import { IdLists } from '../../model/id-lists';
import { NONE, type Model, type Operation, type OperationId } from '../../model/model';
import type { Value, ValueId } from '../../model/model';
import { isConstant } from '../operator-counts';
import { both, type Both } from './both';

/** One of the two models, wired as the comparison sees it. */
export class Side {
  /** Edges from each operation to its users. Constants are part of their users, and have none. */
  readonly edges: { readonly from: Int32Array; readonly to: Int32Array };
  readonly sources: IdLists;
  readonly readers: IdLists;

  constructor(
    readonly model: Model,
    /** The operations that the comparison looks through. */
    readonly hidden: ReadonlySet<OperationId>,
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
    const { values, operations } = this.model;
    let value: Value | undefined = id === NONE ? undefined : values[id];
    // An invalid file may have a cycle of them.
    for (let steps = this.hidden.size; steps > 0; steps--) {
      if (!value || value.tensor || !this.hidden.has(value.producer)) break;
      value = values[operations[value.producer].inputs[0]];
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
}

/** Where only one of the models is quantized, its Quantize and Dequantize are looked through. */
export function sidesOf(models: Both<Model>): Both<Side> {
  const conversions = both((side) => findConversions(models[side]));
  const areTwins = conversions.some(({ size }) => size === 0);
  return both((side) => new Side(models[side], areTwins ? conversions[side] : new Set()));
}

/** The Quantize and Dequantize operations, with the constants that serve nothing else. */
function findConversions({ operations, values }: Model): Set<OperationId> {
  const isStored = (id: ValueId): boolean => id === NONE || values[id].tensor !== undefined;
  const isUnread = (id: ValueId): boolean => id === NONE || values[id].users.length === 0;
  const converts = ({ operator, inputs, outputs }: Operation): boolean =>
    inputs[0] >= 0 &&
    outputs[0] >= 0 &&
    (operator.kind === 'quantization' || values[outputs[0]].tensor?.compression !== undefined) &&
    inputs.slice(1).every(isStored) &&
    outputs.slice(1).every(isUnread);

  const found = new Set(operations.filter(converts).map(({ id }) => id));
  for (const { id, outputs } of found.size > 0 ? operations.filter(isConstant) : []) {
    const users = values[outputs[0]]?.users ?? [];
    if (users.length > 0 && users.every((user) => found.has(user))) found.add(id);
  }
  return found;
}
