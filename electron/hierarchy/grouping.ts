import type { ElementRef } from '../contract/element';
import { readsOf } from '../model/captures';
import { addTo } from '../model/group-by';
import { leafElement, type LeafId } from '../model/leaves';
import { lazily, memoized } from '../model/memoize';
import type { Graph, Model, OperationId, Value } from '../model/model';
import { StandardBlocks } from './blocks/standard-blocks';
import { findBundles, type Bundle } from './bundles';
import { findDifferences, type Fingerprints } from './differences';
import { isGroup, lineageOf, sizeOf, type Group, type Item } from './group';
import { Labels } from './labels';
import type { Levels } from './levels';
import { Naming } from './naming';
import { OwningGroups } from './owning-groups';
import { NO_SOURCE, type TopologicalOrder } from './topological-order';
import { weightsInBoxes, weightsOfHidden } from './weights';

/** A group's id is made of its first leaf and its depth, and a bundle's of its graph and its index. */
export const MAX_GROUP_DEPTH = 2 ** 10;
export const MAX_BUNDLES = 2 ** 24;

/** The part of the hierarchy that lies in one graph. All of it is worked out on demand. */
export class Grouping {
  readonly model: Model;
  readonly graph: Graph;
  readonly order: TopologicalOrder;
  readonly blocks: StandardBlocks;
  /** What paths call its groups. */
  readonly names: Naming;
  /** What boxes and lists call them. */
  readonly labels: Labels;
  private lazyHidden: OwningGroups | undefined;
  private lazyBundles: readonly Bundle[] | undefined;
  private readonly bundlesByValue = lazily(() => {
    const index = new Map<Value, Bundle[]>();
    for (const bundle of this.bundles) for (const each of bundle.values) addTo(index, each, bundle);
    return index;
  });

  constructor(
    readonly levels: Levels,
    private readonly fingerprints: Fingerprints,
  ) {
    this.order = levels.order;
    this.model = this.order.context.model;
    this.graph = this.order.context.graph;
    this.blocks = new StandardBlocks(this.order, fingerprints);
    this.names = new Naming(this.order, this.blocks);
    this.labels = new Labels(levels, this.names, this.blocks, this.differencesOf);
  }

  /** Where the graph's hidden operations belong. */
  get hidden(): OwningGroups {
    return (this.lazyHidden ??= new OwningGroups(this.levels));
  }

  get bundles(): readonly Bundle[] {
    return (this.lazyBundles ??= [
      ...findBundles(this.levels, 'input'),
      ...findBundles(this.levels, 'output'),
    ]);
  }

  readonly differencesOf = memoized((stack: Group) =>
    findDifferences(stack, this.order, this.fingerprints),
  );

  /**
   * The operations at which edges enter a group, which is all that drawing it closed needs: the
   * first reader of each outer value or, for a stack, the first at each place in its members.
   */
  readonly boundaryOf = memoized((group: Group): OperationId[] => {
    const { leaves, sources } = this.order;
    const reads = readsOf(this.model);
    const period = group.kind === 'stack' ? sizeOf(group.parts[0]) : 1;
    const met = new Set<number>();
    const readers: OperationId[] = [];
    for (let step = group.start; step < group.end; step++) {
      for (let at = sources.starts[step]; at < sources.starts[step + 1]; at++) {
        if (sources.items[at] >= group.start || sources.items[at] === NO_SOURCE) continue;
        const port = at - sources.starts[step];
        if (port >= reads.lengthOf(leaves[step])) break;
        const key =
          reads.items[reads.starts[leaves[step]] + port] * period + ((step - group.start) % period);
        if (!met.has(key)) readers.push(leaves[step]);
        met.add(key);
      }
    }
    return readers;
  });

  elementOf(item: Item): ElementRef {
    const first = this.order.leaves[item.start];
    if (!isGroup(item)) return leafElement(this.model, first);
    let depth = 0;
    for (let outer = item.parent; outer; outer = outer.parent) depth++;
    return { kind: 'group', id: first * MAX_GROUP_DEPTH + depth };
  }

  elementOfBundle(bundle: Bundle): ElementRef {
    return { kind: 'bundle', id: this.graph.id * MAX_BUNDLES + this.bundles.indexOf(bundle) };
  }

  /** The leaves and groups directly in a group, or at the top of the graph. */
  elementsIn(group: Group | undefined): ElementRef[] {
    return this.levels.itemsOf(group).map((item) => this.elementOf(item));
  }

  /** The groups that a step of a path may mean, directly in a group or at the top of the graph. */
  groupsNamed(parent: Group | undefined, name: string): Group[] {
    return this.levels
      .itemsOf(parent)
      .filter(isGroup)
      .filter((group) => this.names.of(group) === name);
  }

  /** Hidden ones included. */
  leavesIn(group: Group): LeafId[] {
    const leaves: LeafId[] = [];
    for (let step = group.start; step < group.end; step++) leaves.push(this.order.leaves[step]);
    return leaves.concat(this.hidden.within(group));
  }

  /** A weight that several operations share is listed once. */
  weightsIn(group: Group): Set<Value> {
    const ofHidden = weightsOfHidden(this.order.context, this.hidden.within(group));
    return new Set([...weightsInBoxes(this.order, group), ...ofHidden]);
  }

  /** A value that is both an input and an output can be in two. */
  bundlesOf(value: Value): readonly Bundle[] {
    return this.bundlesByValue().get(value) ?? [];
  }

  /** The innermost group that a leaf is in, hidden or not. */
  groupAround(leaf: LeafId): Group | undefined {
    return this.lineageOf(leaf).findLast(isGroup);
  }

  /** The groups around a leaf, outermost first, and then its own item unless it is hidden. */
  lineageOf(leaf: LeafId): Item[] {
    const step = this.order.stepOf(leaf);
    const item = step === undefined ? this.hidden.ownerOf(leaf) : this.levels.leafAt(step);
    return item ? lineageOf(item) : [];
  }
}
