import { usersOfResults } from '../../hierarchy/visibility';
import { NONE } from '../../model/model';
import type { Model, Operation, OperationId, ValueId } from '../../model/model';

/** Tells the operations that work on constants alone from those that apply them to data. */
export class ConstantFolding {
  private readonly isFoldable: Uint8Array;
  /** For each value, the last operation whose sources it was found among. */
  private readonly metFrom: Int32Array;

  private constructor(private readonly model: Model) {
    this.isFoldable = new Uint8Array(model.operations.length);
    this.metFrom = new Int32Array(model.values.length).fill(NONE);
  }

  static of(model: Model): ConstantFolding {
    const folding = new ConstantFolding(model);
    // The file's order need not be one in which they could run, so users are looked at again.
    const { columns } = model;
    const pending: OperationId[] = [];
    for (let next = 0; next < columns.operationCount; next++) {
      for (let id: number | undefined = next; id !== undefined; id = pending.pop()) {
        if (folding.isFoldable[id] || !folding.needsNoData(id)) continue;
        folding.isFoldable[id] = 1;
        for (const user of usersOfResults(model, id)) if (user < next) pending.push(user);
      }
    }
    return folding;
  }

  /** Whether an operation's results are the same in every run. */
  isConstant(id: OperationId): boolean {
    return this.isFoldable[id] === 1;
  }

  /** The constant values that an operation reads, and all that those are made from, each once. */
  sourcesOf({ id, inputs }: Operation): ValueId[] {
    const { operations, values } = this.model;
    const sources: ValueId[] = [];
    const meet = (value: ValueId): void => {
      if (value === NONE || this.metFrom[value] === id || !this.isFixed(value)) return;
      this.metFrom[value] = id;
      sources.push(value);
    };
    inputs.forEach(meet);
    for (const source of sources) {
      const producer: Operation | undefined = operations[values[source].producer];
      if (producer?.operator.trait !== 'reads-shape') producer?.inputs.forEach(meet);
    }
    for (const source of sources) this.metFrom[source] = NONE;
    return sources;
  }

  /** Whether a value is stored, or computed from stored values alone. */
  isFixed(id: ValueId): boolean {
    const { columns } = this.model;
    const producer = columns.producer[id];
    return (producer !== NONE && this.isFoldable[producer] === 1) || columns.hasData(id);
  }

  private needsNoData(id: OperationId): boolean {
    const { columns } = this.model;
    const { starts, items } = columns.inputs;
    let isSource = true;
    for (let at = starts[id]; at < starts[id + 1]; at++) {
      if (items[at] === NONE) continue;
      if (!this.isFixed(items[at])) return false;
      isSource = false;
    }
    const { trait } = columns.operatorOf(id);
    if (trait === 'random' || trait === 'delegate' || columns.runsGraphs(id)) return false;
    return !isSource || trait === 'constant';
  }
}
