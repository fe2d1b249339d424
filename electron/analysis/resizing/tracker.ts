// Follows probes through the operations: mends the reshapes that name an old size, and notes all
// else that does.
import type { OperationId, ValueId } from '../../model/model';
import { product } from '../../model/sizes/arithmetic';
import { isSame, isStatable, textOf, type Size } from '../../model/sizes/expression';
import { unlessUnknown } from '../../semantics/errors';
import { shapeOf, tensor, type Shape } from '../../semantics/facts';
import type { Node } from '../../semantics/node';
import { applyRule } from '../../semantics/shapes/apply';
import { Constraints, constrain } from '../../semantics/shapes/constraints';
import type { Outcome } from '../../semantics/shapes/frame';
import { regroup, type Factors, type Hints } from './factors';
import { FoldedSizes } from './folded-sizes';
import type { Probes } from './probes';

/** A reshape's shapes, in terms of probes and of the model's own symbols. */
export interface Repair {
  readonly from: Shape;
  readonly to: Shape;
}

const MERGING = new Set(['reshape', 'flatten', 'toMatrix']);
const MEASURING = new Set(['shape', 'size']);

export class Tracker {
  readonly repairs = new Map<OperationId, Repair>();
  /** The operations that hold the model to an old size, each with how it does. */
  readonly pins = new Map<OperationId, string>();
  /** The factors of each axis, for the values that have a probe in a merged one. */
  private readonly layouts = new Map<ValueId, readonly Factors[]>();
  private readonly folded: FoldedSizes;

  /** `isAffected` tells whether an operation depends on an input that has changed. */
  constructor(
    private readonly probes: Probes,
    private readonly isAffected: (operation: OperationId) => boolean,
  ) {
    this.folded = new FoldedSizes(probes);
  }

  /** Stands in for `applyRule`. Of several walks through a loop's body, the last one counts. */
  apply(node: Node): Outcome {
    const { id } = node.operation;
    if (this.probes.isEmpty || !this.isAffected(id)) return applyRule(node);
    this.repairs.delete(id);
    this.pins.delete(id);

    const operator = node.shared?.meaning?.operator ?? '';
    const constraints = new Constraints();
    const outcome = constraints.during(
      id,
      true,
      () => (operator === 'reshape' && unlessUnknown(() => this.repair(node))) || applyRule(node),
    );
    const isBroken = constraints.all.some((each) => this.probes.breaks(each));
    const folded = this.folded.pinOf(node, outcome.outputs[0]);
    const pin = isBroken
      ? 'fits only the old size'
      : (this.follow(node, operator, outcome) ?? folded);
    if (pin && !this.pins.has(id)) this.pins.set(id, pin);
    return outcome;
  }

  /** Undefined for a reshape that is right as it is. */
  private repair(node: Node): Outcome | undefined {
    const { probes } = this;
    const { id } = node.operation;
    const from = shapeOf(node.factAt(0));
    const target = node.shared?.sizes('shape');
    if (!target?.every(isStatable)) return undefined;
    const moved = probes.within(from);
    if (!from || moved.length === 0) {
      const isLost = !from?.every(isStatable) && target.every((size) => typeof size === 'number');
      const isFixed =
        !target.some((size) => size === -1 || size === 0) || probes.wasSize(target[0]);
      if (isLost && isFixed) this.pins.set(id, 'has a fixed shape, and its input’s is not known');
      return undefined;
    }

    const copies = node.shared?.flag('zeroCopies') ?? false;
    const stated = target.map((size, axis) => (size === 0 && copies ? (from[axis] ?? 0) : size));
    const named = probes.within(stated);
    if (moved.every((probe) => named.includes(probe))) return undefined;

    const wildcard = stated.indexOf(-1);
    const old = stated.map((size) => probes.before(size));
    const rest = probes.before(product(from)) / -old.reduce((all, size) => all * size, 1);
    const sizes = wildcard < 0 ? old : old.with(wildcard, rest);
    const to = this.regrouped(node, sizes, this.hintsOf(stated))?.map(product);
    // In [1, -1, 64], a wildcard that stood for 1 may have been meant to take what changes.
    const isAmbiguous = wildcard > 0 && to?.[wildcard] === 1 && moved.some((each) => !each.isBatch);
    if (!to || isAmbiguous) {
      this.pins.set(id, 'divides the size in a way that holds only for the old one');
      return undefined;
    }
    constrain('equal', product(from), product(to));
    const isRight = stated.every((size, axis) => size === -1 || isSame(size, to[axis]));
    if (!isRight) this.repairs.set(id, { from, to });
    return { outputs: [tensor(node.type(0), to)], conflicts: [] };
  }

  /** Passes the layouts on to the results, and says how the operation pins a size, if it does. */
  private follow(node: Node, operator: string, { outputs }: Outcome): string | undefined {
    const [id] = node.operation.outputs;
    const result = shapeOf(outputs[0]);
    if (!result || MEASURING.has(operator)) return undefined;
    if (MERGING.has(operator)) {
      const sizes = result.map((size) => this.probes.before(size));
      const layout = this.regrouped(node, sizes, this.hintsOf(result));
      if (layout?.every((factors, axis) => isSame(product(factors), result[axis])))
        this.layouts.set(id, layout);
      return undefined;
    }

    const merged = node.operation.inputs
      .flatMap((input) => this.layouts.get(input) ?? [])
      .filter((factors) => factors.length > 1 && this.probes.within(factors).length > 0);
    const factorsOf = (size: Size): Factors =>
      merged.find((factors) => isSame(product(factors), size)) ?? [size];
    node.operation.outputs.forEach((output, position) => {
      const shape = shapeOf(outputs[position]);
      if (shape && merged.length > 0) this.layouts.set(output, shape.map(factorsOf));
    });
    return this.mixing(merged, result.map(factorsOf));
  }

  /** A batch that a repair has merged into an axis must come through that axis untouched. */
  private mixing(given: readonly Factors[], result: readonly Factors[]): string | undefined {
    const batchesIn = (factors: Factors): unknown[] => this.probes.batchesIn(factors);
    const keyOf = (factors: Factors): string => factors.map(textOf).join();
    const kept = result.map(keyOf);
    const isLost = (factors: Factors): boolean =>
      batchesIn(factors).length > 0 && !kept.includes(keyOf(factors));
    const batches = result.flatMap(batchesIn);
    const isMixed = given.some(isLost) || new Set(batches).size < batches.length;
    return isMixed && this.repairs.size > 0 ? 'would mix the samples of a batch' : undefined;
  }

  private regrouped(node: Node, sizes: readonly number[], hints: Hints): Factors[] | undefined {
    const from = shapeOf(node.factAt(0));
    const factors = this.layouts.get(node.operation.inputs[0])?.flat() ?? from;
    return factors && regroup(factors, sizes, (size) => this.probes.before(size), hints);
  }

  private hintsOf(target: Shape): Hints {
    const { probes } = this;
    return {
      wildcard: target.indexOf(-1),
      names: (axis, factor) =>
        probes.within([factor]).some((probe) => probes.within([target[axis]]).includes(probe)),
    };
  }
}
