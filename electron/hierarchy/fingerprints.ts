import type { Attribute } from '../model/attribute';
import { hashAttributes, isSetting, mix, mixElements, mixType } from '../model/hash';
import { graphsRunBy, leafCount, type LeafId } from '../model/leaves';
import { NONE, type Model, type ValueId } from '../model/model';
import type { Tensor } from '../model/tensor/tensor';
import { areAtOdds, type ValueType } from '../model/value-type';
import type { Visibility } from './visibility';

/** A chain of calls may be deeper than the call stack. */
const MAX_GRAPH_DEPTH = 200;

/**
 * Hashes all that can differ between leaves that stand for one another in a stack: attributes,
 * settings, and the types and shapes of weights. The types of results are compared apart.
 */
export class Fingerprints {
  /** 0 until it is known. */
  private readonly known: Int32Array;
  /** Readers share equal attributes, types and constants between operations. */
  private readonly shared = new Map<readonly Attribute[] | ValueType | Tensor, number>();

  constructor(
    private readonly model: Model,
    private readonly visibility: Visibility,
  ) {
    this.known = new Int32Array(leafCount(model));
  }

  of(leaf: LeafId, depth = 0): number {
    const { known, model } = this;
    if (known[leaf] === 0) {
      // A function that calls itself finds this meanwhile.
      known[leaf] = 1;
      known[leaf] = (model.isWeightsOnly ? this.ofType(leaf) : this.ofOperation(leaf, depth)) || 1;
    }
    return known[leaf];
  }

  /** 0 if the results fit those of `reference`. A file often types only some, or only in part. */
  ofResults(leaf: LeafId, reference: LeafId): number {
    const { values, operations } = this.model;
    const usual = operations[reference]?.outputs ?? [];
    return (operations[leaf]?.outputs ?? []).reduce((hash, id, port) => {
      const type = values[id]?.type;
      return areAtOdds(type, values[usual[port]]?.type) ? mixType(hash, type) : hash;
    }, 0);
  }

  hasTypedResult(leaf: LeafId): boolean {
    const { columns, isWeightsOnly } = this.model;
    const { starts, items } = columns.outputs;
    for (let at = starts[leaf]; !isWeightsOnly && at < starts[leaf + 1]; at++) {
      if (items[at] !== NONE && columns.typeOf(items[at])) return true;
    }
    return false;
  }

  differ(a: LeafId, b: LeafId): boolean {
    return this.of(a) !== this.of(b) || this.ofResults(a, b) !== 0;
  }

  private ofOperation(id: LeafId, depth: number): number {
    const { model, shared } = this;
    const { columns } = model;
    const attributes = columns.attributes.get(id);
    let hash = attributes
      ? (shared.get(attributes) ?? this.keep(attributes, hashAttributes({ attributes })))
      : 0;
    for (let at = columns.inputs.starts[id]; at < columns.inputs.starts[id + 1]; at++) {
      const stored = this.visibility.weightBehind(columns.inputs.items[at]);
      if (stored !== NONE) hash = mix(mix(hash, this.ofType(stored)), this.ofSetting(stored));
    }
    if (model.graphs.length === 1 || depth >= MAX_GRAPH_DEPTH) return hash;
    for (const graph of graphsRunBy(model, id)) {
      for (const inner of model.graphs[graph].operations)
        hash = mix(hash, this.of(inner, depth + 1));
    }
    return hash;
  }

  private ofType(value: ValueId): number {
    const type = this.model.columns.typeOf(value);
    return type ? (this.shared.get(type) ?? this.keep(type, mixType(0, type))) : 0;
  }

  private ofSetting(id: ValueId): number {
    const value = this.model.values[id];
    const tensor = isSetting(value) && value.tensor;
    return tensor ? (this.shared.get(tensor) ?? this.keep(tensor, mixElements(0, tensor))) : 0;
  }

  private keep(key: readonly Attribute[] | ValueType | Tensor, hash: number): number {
    this.shared.set(key, hash);
    return hash;
  }
}
