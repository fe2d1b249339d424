import type { Graph, Model, Operation, OperationId, Value } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import type { Tucking } from '../tuck';
import { findBundles, type Bundle, type Side } from './bundles';
import { findDifferences, type Differences } from './differences';
import { isSetting, type Fingerprints } from './fingerprints';
import { indexHolding, isGroup, sizeOf, type Group, type Item, type Stretch } from './group';
import { Homes, ownerIn } from './homes';
import type { Levels } from './levels';
import { nameByOperators, nameByWeights, nameOfRange, withoutNumbers } from './names';

/** One graph's groups, and what there is to say about each. All of it is worked out on demand. */
export class Outline {
  private readonly names = new Map<Item, string>();
  private readonly statedNames = new Map<Group, string>();
  private readonly memberNames = new Map<Group, readonly string[]>();
  private readonly differences = new Map<Group, Differences>();
  private bundlesByValue: Map<Value, Bundle[]> | undefined;
  private lazyHomes: Homes | undefined;
  private lazyBundles: readonly Bundle[] | undefined;

  constructor(
    private readonly model: Model,
    readonly graph: Graph,
    readonly levels: Levels,
    private readonly tucking: Tucking,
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

  /** Weights that several of its operations share are listed once. */
  weightsIn({ start, end }: Stretch): Set<Value> {
    const weights = new Set<Value>();
    for (let step = start; step < end; step++) {
      for (const id of this.levels.flow.operations[step].inputs) {
        const stored = id < 0 ? undefined : this.tucking.weightBehind(this.model.values[id]);
        if (stored && isLearned(stored)) weights.add(stored);
      }
    }
    return weights;
  }

  parametersIn(stretch: Stretch): number {
    let count = 0;
    for (const { tensor } of this.weightsIn(stretch)) count += elementCount(tensor?.shape ?? [0]);
    return count;
  }

  differencesOf(stack: Group): Differences {
    let found = this.differences.get(stack);
    if (!found) {
      found = findDifferences(stack, this.levels.flow, this.fingerprints);
      this.differences.set(stack, found);
    }
    return found;
  }

  nameOf(item: Item): string {
    let name = this.names.get(item);
    if (name === undefined) {
      const stack = this.levels.parentOf(item);
      const isMember = stack?.kind === 'stack' && isGroup(item);
      const inStack = isMember && this.memberNamesOf(stack)[indexHolding(stack.parts, item.start)];
      name = inStack || this.statedName(item) || this.nameByWiring(item);
      this.names.set(item, name);
    }
    return name;
  }

  /** Their own names if those tell them apart, else `3 of 12`. */
  memberNamesOf(stack: Group): readonly string[] {
    let names = this.memberNames.get(stack);
    if (!names) {
      names = stack.parts.map((member) => this.statedName(member));
      if (names.includes('') || new Set(names).size < names.length) {
        names = names.map((_, index) => `${index + 1} of ${stack.parts.length}`);
      }
      this.memberNames.set(stack, names);
    }
    return names;
  }

  /** The name that the file gives or suggests, if any. */
  statedName(item: Item): string {
    if (!isGroup(item) || item.name) return item.name;
    let name = this.statedNames.get(item);
    if (name === undefined) this.statedNames.set(item, (name = this.suggestedName(item)));
    return name;
  }

  private suggestedName(item: Group): string {
    const { kind, parts } = item;
    if (kind === 'stack') {
      const [first, last] = [parts[0], parts[parts.length - 1]].map((each) =>
        this.statedName(each),
      );
      return first && last ? nameOfRange(first, last) : '';
    }
    const modules = parts.filter((part) => part.kind === 'module' || part.kind === 'stack');
    const named = modules.map((part) => this.statedName(part)).filter(Boolean);
    const isMostlyNamed = 4 * modules.reduce((sum, part) => sum + sizeOf(part), 0) >= sizeOf(item);
    const areModules = parts.some((part) => part.kind === 'module');
    if (areModules && isMostlyNamed) return nameOfRange(named[0], named[named.length - 1]);
    return nameByWeights(this.weightNamesIn(item));
  }

  /** The same for like groups in like members, and after most changes to the file. */
  stableNameOf(item: Item): string {
    return withoutNumbers(this.nameOf(item));
  }

  /** With those of weights that are generated rather than stored. */
  private weightNamesIn(stretch: Stretch): string[] {
    const { model, tucking } = this;
    const isGenerated = (value: Value): boolean =>
      tucking.isInline(value, tucking.usual) && !tucking.weightBehind(value);
    const generated = this.operationsIn(stretch)
      .filter(({ operator }) => operator.kind === 'layer')
      .flatMap(({ inputs }) => inputs.flatMap((id) => model.values[id] ?? []))
      .filter(isGenerated);
    // Exporters merge equal weights, which then bear the name of just one of their modules.
    const own = [...this.weightsIn(stretch)].filter(({ users }) => users.length === 1);
    return [...own, ...generated].map(({ name }) => name);
  }

  private nameByWiring(item: Item): string {
    const nameOf = (stretch: Stretch): string => nameByOperators(this.operationsIn(stretch));
    if (item.kind !== 'stack') return nameOf(item);
    // Only calls, whose functions have names of their own, make these two differ.
    return nameOfRange(nameOf(item.parts[0]), nameOf(item.parts[item.parts.length - 1]));
  }
}

/** Tells parameters from shapes, indexes and masks. */
function isLearned(value: Value): boolean {
  const { elementType, shape = [] } = value.tensor ?? {};
  const isNumeric = elementType !== 'int64' && elementType !== 'bool' && elementType !== 'string';
  return isNumeric && elementCount(shape) > 1 && !isSetting(value);
}
