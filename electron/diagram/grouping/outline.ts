import { sumOf, type Figure } from '../../analysis/bounds';
import { parametersOf } from '../../analysis/cost/parameters';
import { isSetting } from '../../analysis/hashes';
import type { Graph, Model, Operation, OperationId, Value } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import type { Tucking } from '../tuck';
import { findBundles, type Bundle, type Side } from './bundles';
import { findDifferences, type Differences } from './differences';
import type { Fingerprints } from './fingerprints';
import type { Group, Item, Stretch } from './group';
import { Homes, ownerIn } from './homes';
import type { Levels } from './levels';
import { Naming } from './naming';

/** One graph's groups, and what there is to say about each. All of it is worked out on demand. */
export class Outline {
  readonly names = new Naming(this);
  private readonly differences = new Map<Group, Differences>();
  private bundlesByValue: Map<Value, Bundle[]> | undefined;
  private lazyHomes: Homes | undefined;
  private lazyBundles: readonly Bundle[] | undefined;

  constructor(
    readonly model: Model,
    readonly graph: Graph,
    readonly levels: Levels,
    readonly tucking: Tucking,
    private readonly fingerprints: Fingerprints,
    /** Each operation's step in its own graph, or `NONE`. All outlines fill in the one array. */
    private readonly steps: Int32Array,
  ) {
    levels.flow.operations.forEach(({ id }, step) => (steps[id] = step));
  }

  get homes(): Homes {
    return (this.lazyHomes ??= new Homes(this, this.tucking.flood));
  }

  get bundles(): readonly Bundle[] {
    const on = (side: Side, ids: readonly number[]): Bundle[] =>
      findBundles(
        this,
        side,
        ids.map((id) => this.model.values[id]),
      );
    return (this.lazyBundles ??= [
      ...on('input', this.graph.inputs),
      ...on('output', this.graph.outputs),
    ]);
  }

  /** A value that is both an input and an output can be in two. */
  bundlesOf(value: Value): readonly Bundle[] {
    if (!this.bundlesByValue) {
      const index = (this.bundlesByValue = new Map<Value, Bundle[]>());
      for (const bundle of this.bundles) {
        for (const each of bundle.values) index.set(each, [...(index.get(each) ?? []), bundle]);
      }
    }
    return this.bundlesByValue.get(value) ?? [];
  }

  /** Undefined for an operation that is tucked away, or is of another graph. */
  stepOf(operation: OperationId): number | undefined {
    const step = this.steps[operation];
    const isOwn = step >= 0 && this.model.operations[operation].graph === this.graph.id;
    return isOwn ? step : undefined;
  }

  /** The steps that read an input, or the one that gives an output. */
  stepsAt(value: Value, side: Side): number[] {
    const { model, tucking } = this;
    const operations =
      side === 'input'
        ? tucking.usersPastQuantization(value, tucking.usual)
        : [tucking.beforeQuantization(value, tucking.usual).producer];
    return operations.flatMap((id) => this.stepOf(ownerIn(model, this.graph.id, id)) ?? []);
  }

  operationsIn({ start, end }: Stretch): Operation[] {
    return this.levels.flow.operations.slice(start, end);
  }

  /** The innermost group that an operation is in, tucked away or not. */
  groupAround(operation: OperationId): Group | undefined {
    const step = this.stepOf(operation);
    if (step === undefined) return this.homes.homeOf(operation);
    return this.levels.parentOf(this.levels.leafAt(step));
  }

  /** The groups around an operation, outermost first, and then its leaf unless it is tucked away. */
  lineageOf(operation: OperationId): Item[] {
    const step = this.stepOf(operation);
    const item = step === undefined ? this.homes.homeOf(operation) : this.levels.leafAt(step);
    return item ? this.levels.lineageOf(item) : [];
  }

  /** With those that its tucked operations work on. A weight that several share is listed once. */
  weightsIn(group: Group): Set<Value> {
    const { model, tucking } = this;
    const weights = this.weightsInBoxes(group);
    for (const id of this.homes.tuckedIn(group)) {
      const { operator, inputs } = model.operations[id];
      // A weight that is only measured is not used, and a scale is part of how one is stored.
      if (operator.trait === 'reads-shape' || operator.kind === 'quantization') continue;
      for (const input of inputs.filter((each) => each >= 0)) {
        const stored = tucking.weightBehind(model.values[input]);
        // Arithmetic on shapes is full of tables of indexes.
        if (stored && isLearned(stored) && stored.tensor?.elementType !== 'int32') {
          weights.add(stored);
        }
      }
    }
    return weights;
  }

  /** The weights that its drawn operations read, at most converted or reshaped. */
  weightsInBoxes({ start, end }: Stretch): Set<Value> {
    const weights = new Set<Value>();
    for (let step = start; step < end; step++) {
      for (const id of this.levels.flow.operations[step].inputs) {
        const stored = id < 0 ? undefined : this.tucking.weightBehind(this.model.values[id]);
        if (stored && (this.levels.isModuleTree || isLearned(stored))) weights.add(stored);
      }
    }
    return weights;
  }

  /** With the operations that are tucked away in it. */
  operationIdsIn(group: Group): OperationId[] {
    return this.operationsIn(group)
      .map(({ id }) => id)
      .concat(this.homes.tuckedIn(group));
  }

  parametersIn(group: Group): Figure {
    return sumOf(parametersOf(this.model), this.operationIdsIn(group));
  }

  differencesOf(stack: Group): Differences {
    let found = this.differences.get(stack);
    if (!found) {
      found = findDifferences(stack, this.levels.flow, this.fingerprints);
      this.differences.set(stack, found);
    }
    return found;
  }
}

/** Tells parameters from shapes, indexes and masks. */
function isLearned(value: Value): boolean {
  const { elementType, shape = [] } = value.tensor ?? {};
  const isNumeric = elementType !== 'int64' && elementType !== 'bool' && elementType !== 'string';
  return isNumeric && elementCount(shape) > 1 && !isSetting(value);
}
