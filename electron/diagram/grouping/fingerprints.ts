import { hashAttributes, isSetting, mixElements, mixType } from '../../analysis/hashes';
import { mix } from '../../model/hash';
import { isHolder } from '../../model/holders';
import { NONE, innerGraphs, type Model, type Operation, type Value } from '../../model/model';
import { areAtOdds } from '../../model/value-type';

/** A chain of calls may be deeper than the call stack. */
const DEEPEST_GRAPH = 200;

/**
 * Hashes all that can differ between operations that stand for one another in a stack: attributes,
 * settings, and the types and shapes of weights. The types of results are compared apart.
 */
export class Fingerprints {
  /** 0 until it is known. */
  private readonly known: Int32Array;

  constructor(
    private readonly model: Model,
    /** The stored value that an argument is, or is converted from. */
    private readonly storedBehind: (value: Value) => Value | undefined,
  ) {
    this.known = new Int32Array(model.operations.length);
  }

  of(operation: Operation, depth = 0): number {
    const { known } = this;
    if (known[operation.id] === 0) {
      // What a function that calls itself finds meanwhile.
      known[operation.id] = 1;
      known[operation.id] = this.compute(operation, depth) || 1;
    }
    return known[operation.id];
  }

  /** 0 if the results fit those of `reference`. A file often types only some, or only in part. */
  ofResults({ outputs }: Operation, reference: Operation): number {
    const { values } = this.model;
    let hash = 0;
    for (let port = 0; port < outputs.length; port++) {
      const type = values[outputs[port]]?.type;
      if (areAtOdds(type, values[reference.outputs[port]]?.type)) hash = mixType(hash, type);
    }
    return hash;
  }

  hasTypedResult({ outputs }: Operation): boolean {
    return outputs.some((id) => id !== NONE && this.model.values[id].type !== undefined);
  }

  differ(a: Operation, b: Operation): boolean {
    return this.of(a) !== this.of(b) || this.ofResults(a, b) !== 0;
  }

  private compute(operation: Operation, depth: number): number {
    const { values, graphs, operations } = this.model;
    let hash = hashAttributes(operation);
    for (const id of operation.inputs) {
      const stored = id === NONE ? undefined : this.storedBehind(values[id]);
      if (stored) hash = mixType(hash, stored.type);
      if (stored?.tensor && isSetting(stored) && !isHolder(operation))
        hash = mixElements(hash, stored.tensor);
    }
    for (const graph of depth < DEEPEST_GRAPH ? innerGraphs(operation) : []) {
      for (const id of graphs[graph].operations)
        hash = mix(hash, this.of(operations[id], depth + 1));
    }
    return hash;
  }
}
