import type { Attribute } from '../model/attribute';
import { countBy } from '../model/group-by';
import { mix, hashAttributes, isConstantOperand, mixElements, mixType } from '../model/hash';
import { graphsRunBy, leafCount, type LeafId } from '../model/leaves';
import { cached } from '../model/memoize';
import { NONE, type Model } from '../model/model';
import type { Tensor } from '../model/tensor/tensor';
import { typesConflict, type ValueType } from '../model/value-type';
import { sizeOf, type Group } from './group';
import type { TopologicalOrder } from './topological-order';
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
  private readonly ofAttributes = cached((attributes: readonly Attribute[]) =>
    hashAttributes({ attributes }),
  );
  private readonly ofType = cached((type: ValueType | undefined) => (type ? mixType(0, type) : 0));
  private readonly ofElements = cached((tensor: Tensor) => mixElements(0, tensor));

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
      known[leaf] =
        (model.isWeightsOnly
          ? this.ofType(model.columns.typeOf(leaf))
          : this.ofOperation(leaf, depth)) || 1;
    }
    return known[leaf];
  }

  /** 0 if the results fit those of `reference`. A file often types only some, or only in part. */
  ofResults(leaf: LeafId, reference: LeafId): number {
    const { values, operations } = this.model;
    const usual = operations[reference]?.outputs ?? [];
    return (operations[leaf]?.outputs ?? []).reduce((hash, id, port) => {
      const type = values[id]?.type;
      return typesConflict(type, values[usual[port]]?.type) ? mixType(hash, type) : hash;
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
    const { model } = this;
    const { columns } = model;
    const attributes = columns.attributes.get(id);
    let hash = attributes ? this.ofAttributes(attributes) : 0;
    for (let at = columns.inputs.starts[id]; at < columns.inputs.starts[id + 1]; at++) {
      const stored = this.visibility.weightBehind(columns.inputs.items[at]);
      if (stored === NONE) continue;
      const tensor = isConstantOperand(model.values[stored]) && columns.tensorOf(stored);
      hash = mix(
        mix(hash, this.ofType(columns.typeOf(stored))),
        tensor ? this.ofElements(tensor) : 0,
      );
    }
    if (model.graphs.length === 1 || depth >= MAX_GRAPH_DEPTH) return hash;
    for (const graph of graphsRunBy(model, id)) {
      for (const inner of model.graphs[graph].operations)
        hash = mix(hash, this.of(inner, depth + 1));
    }
    return hash;
  }
}

/** How the members of a stack differ. */
export interface Differences {
  /** The first member of the most common sort. */
  readonly usual: number;
  /** The members that are not like that one. */
  readonly odd: ReadonlySet<number>;
  /**
   * The steps of a member, counted from its start, at which some members differ. Those that only
   * pass on another shape are left out.
   */
  readonly offsets: readonly number[];
}

/** Equal for steps that read the same masks and angles. */
export function sideInputsOf({ sources, isSide, hashes }: TopologicalOrder, step: number): number {
  let hash = 0;
  for (let at = sources.starts[step]; at < sources.starts[step + 1]; at++) {
    const source = sources.items[at];
    // Each layer may have its own slice of one mask, which is no difference.
    if (source >= 0 && isSide[source])
      hash = mix(hash, hashes[source] + Math.max(...sources.of(source)));
  }
  return hash;
}

export function findDifferences(
  stack: Group,
  order: TopologicalOrder,
  prints: Fingerprints,
): Differences {
  const size = sizeOf(stack.parts[0]);
  const leaves = order.leaves.subarray(stack.start, stack.end);
  // At each offset, the first operation whose results have types is the one to compare with.
  const references = new Int32Array(size).fill(NONE);
  const hashes = new Int32Array(leaves.length);
  const varies = new Uint8Array(size);
  const ownHashAt = (i: number): number =>
    mix(prints.of(leaves[i]), sideInputsOf(order, stack.start + i));
  for (let i = 0, offset = 0; i < leaves.length; i++, offset = i % size) {
    const isTyped = prints.hasTypedResult(leaves[i]);
    if (isTyped && references[offset] === NONE) references[offset] = leaves[i];
    hashes[i] = mix(ownHashAt(i), isTyped ? prints.ofResults(leaves[i], references[offset]) : 0);
    if (hashes[i] !== hashes[offset]) varies[offset] = 1;
  }

  const sorts = stack.parts.map(() => 0);
  const offsets: number[] = [];
  for (let offset = 0; offset < size; offset++) {
    if (!varies[offset]) continue;
    const alike = sorts.map((_, member) => member * size + offset);
    alike.forEach((i, member) => (sorts[member] = mix(sorts[member], hashes[i])));
    const isPassedOn =
      alike.every((i) => ownHashAt(i) === ownHashAt(offset)) &&
      order.argumentsOf(stack.start + offset).some((source) => varies[source - stack.start]);
    if (!isPassedOn) offsets.push(offset);
  }

  const counts = countBy(sorts, Number);
  const [commonest] = [...counts].reduce((best, next) => (next[1] > best[1] ? next : best));
  return {
    usual: sorts.indexOf(commonest),
    odd: new Set([...sorts.keys()].filter((member) => sorts[member] !== commonest)),
    offsets,
  };
}
