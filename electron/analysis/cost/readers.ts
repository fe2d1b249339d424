import { isHolder } from '../../model/holders';
import { NONE, innerGraphs, type Model, type Operation, type ValueId } from '../../model/model';

/** Tells the operations that work on constants alone from those that apply them to data. */
export class Readers {
  private readonly isFoldable: Uint8Array;
  /** For each value, the last operation whose sources it was found among. */
  private readonly metFrom: Int32Array;

  private constructor(private readonly model: Model) {
    this.isFoldable = new Uint8Array(model.operations.length);
    this.metFrom = new Int32Array(model.values.length).fill(NONE);
  }

  static of(model: Model): Readers {
    const readers = new Readers(model);
    // The file's order need not be one in which they could run, so users are looked at again.
    const pending = model.operations.map(({ id }) => id);
    for (let step = 0; step < pending.length; step++) {
      const id = pending[step];
      const operation = model.operations[id];
      if (readers.isFoldable[id] || !readers.needsNoData(operation)) continue;
      readers.isFoldable[id] = 1;
      for (const output of operation.outputs) {
        for (const user of model.values[output]?.users ?? []) if (user < step) pending.push(user);
      }
    }
    return readers;
  }

  /** Its results are the same in every run. */
  isConstant({ id }: Operation): boolean {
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

  /** It is stored, or made from stored values alone. */
  isFixed(id: ValueId): boolean {
    const { tensor, producer } = this.model.values[id];
    return tensor !== undefined || this.isFoldable[producer] === 1;
  }

  private needsNoData(operation: Operation): boolean {
    const { operator, inputs } = operation;
    if (operator.trait === 'random' || operator.trait === 'delegate') return false;
    if (innerGraphs(operation).length > 0 || isHolder(operation)) return false;
    let isSource = true;
    for (const input of inputs) {
      if (input === NONE) continue;
      if (!this.isFixed(input)) return false;
      isSource = false;
    }
    return !isSource || operator.trait === 'constant';
  }
}
