import { elementKey, type ElementKey, type ElementRef } from '../contract/element';
import { addTo } from '../model/group-by';
import { graphOfLeaf, leafOf, leavesOfGraph, type LeafId } from '../model/leaves';
import { cached, lazily, memoized } from '../model/memoize';
import { operationLabel, type GraphId, type Model } from '../model/model';
import type { Bundle } from './bundles';
import { defaultVisibility } from './default-visibility';
import { Fingerprints } from './differences';
import { isGroup, lineageOf, type Group, type Item } from './group';
import { Grouping, MAX_BUNDLES, MAX_GROUP_DEPTH } from './grouping';
import { Levels } from './levels';
import { moduleTree } from './module-tree';
import { StructuralHashes } from './structural-hashes';
import { topologicalOrderOf } from './topological-order';
import type { Visibility } from './visibility';

export interface GroupInGraph {
  readonly grouping: Grouping;
  readonly group: Group;
}

export interface BundleInGraph {
  readonly grouping: Grouping;
  readonly bundle: Bundle;
}

/**
 * A model as one tree: the containers and graphs that the file has, the groups that are found in
 * each graph, and operations or weights as leaves. It is built as far as it is asked about.
 */
export class Hierarchy {
  static readonly of = memoized((model: Model) => new Hierarchy(model));

  private readonly nested = new Map<ElementKey, ElementRef[]>();
  private readonly shared = lazily(() => {
    const visibility = defaultVisibility(this.model);
    return {
      visibility,
      fingerprints: new Fingerprints(this.model, visibility),
      hashes: new StructuralHashes(this.model),
      dependencies: visibility.controlDependencies(),
    };
  });

  private constructor(readonly model: Model) {
    const add = (parent: ElementRef, child: ElementRef): void =>
      addTo(this.nested, elementKey(parent), child);
    for (const { id, parent } of model.graphs) add(parent, { kind: 'graph', id });
    for (const { id, parent } of model.containers) add(parent, { kind: 'container', id });
  }

  /** The default visibility. Groups are made of the operations that it draws. */
  get visibility(): Visibility {
    return this.shared().visibility;
  }

  get fingerprints(): Fingerprints {
    return this.shared().fingerprints;
  }

  readonly groupingOf = cached((id: GraphId) => this.group(id, true));

  /** A graph's modules as the file has them, of which blocks have dissolved or merged some. */
  readonly plainGroupingOf = cached((id: GraphId) => this.group(id, false));

  private group(id: GraphId, withBlocks: boolean): Grouping {
    const { model } = this;
    const { visibility, fingerprints, hashes, dependencies } = this.shared();
    const context = { model, graph: model.graphs[id], visibility };
    const levels = model.isWeightsOnly
      ? new Levels(moduleTree(context), true)
      : Levels.of(topologicalOrderOf(context, hashes, dependencies), withBlocks);
    return new Grouping(levels, fingerprints);
  }

  groupingAround(leaf: LeafId): Grouping {
    return this.groupingOf(graphOfLeaf(this.model, leaf));
  }

  groupOf(id: number): GroupInGraph {
    const first = Math.floor(id / MAX_GROUP_DEPTH);
    const grouping = this.groupingAround(first);
    const group = grouping.lineageOf(first).at(id % MAX_GROUP_DEPTH);
    if (!group || !isGroup(group)) throw new Error(`There is no group ${id}`);
    return { grouping, group };
  }

  /** The group that an element is; undefined for one of any other kind. */
  asGroup(element: ElementRef | null): GroupInGraph | undefined {
    return element?.kind === 'group' ? this.groupOf(element.id) : undefined;
  }

  /** The item that an element is; undefined unless it is a group or has a box of its own. */
  itemOf(element: ElementRef): { grouping: Grouping; item: Item } | undefined {
    const found = this.asGroup(element);
    if (found) return { grouping: found.grouping, item: found.group };
    const leaf = leafOf(this.model, element);
    if (leaf === undefined) return undefined;
    const grouping = this.groupingAround(leaf);
    const step = grouping.order.stepOf(leaf);
    return step === undefined ? undefined : { grouping, item: grouping.levels.leafAt(step) };
  }

  bundleOf(id: number): BundleInGraph {
    const grouping = this.groupingOf(Math.floor(id / MAX_BUNDLES));
    return { grouping, bundle: grouping.bundles[id % MAX_BUNDLES] };
  }

  /** The graphs and containers directly in the model, a container or an operation. */
  nestedIn(element: ElementRef): readonly ElementRef[] {
    return this.nested.get(elementKey(element)) ?? [];
  }

  /** The nearest element around it that the file has, and so never a group. */
  parentInFile({ kind, id }: ElementRef): ElementRef | undefined {
    const { containers, graphs, columns } = this.model;
    const graph = (id: GraphId): ElementRef => ({ kind: 'graph', id });
    switch (kind) {
      case 'model':
        return undefined;
      case 'container':
        return containers[id].parent;
      case 'graph':
        return graphs[id].parent;
      case 'group':
        return graph(graphOfLeaf(this.model, Math.floor(id / MAX_GROUP_DEPTH)));
      case 'bundle':
        return graph(Math.floor(id / MAX_BUNDLES));
      case 'operation':
        return graph(columns.operationGraph[id]);
      case 'value':
        return graph(columns.valueGraph[id]);
    }
  }

  /**
   * An element's ancestors below the model, and then `element` itself. The groups around a leaf are
   * left out in the graphs that fail the test.
   */
  lineageOf(
    element: ElementRef,
    hasGroups: (graph: GraphId) => boolean = () => true,
  ): ElementRef[] {
    const parent = this.parentInFile(element);
    if (!parent) return [];
    const above = this.lineageOf(parent, hasGroups);
    const found = this.asGroup(element);
    if (found)
      return [...above, ...lineageOf(found.group).map((each) => found.grouping.elementOf(each))];

    const leaf = leafOf(this.model, element);
    if (leaf === undefined || !hasGroups(parent.id)) return [...above, element];
    const grouping = this.groupingOf(parent.id);
    const groups = grouping.lineageOf(leaf).filter(isGroup);
    return [...above, ...groups.map((each) => grouping.elementOf(each)), element];
  }

  nameOf({ kind, id }: ElementRef): string {
    switch (kind) {
      case 'model':
        return '';
      case 'container':
        return this.model.containers[id].name;
      case 'graph':
        return this.model.graphs[id].name;
      case 'group': {
        const { grouping, group } = this.groupOf(id);
        return grouping.names.of(group);
      }
      case 'bundle':
        return this.bundleOf(id).bundle.name;
      case 'operation':
        return operationLabel(this.model.operations[id]);
      case 'value':
        return this.model.values[id].name;
    }
  }

  /** A leaf itself, or all those of a group or a graph, hidden or not. */
  leavesOf(element: ElementRef): readonly LeafId[] {
    if (element.kind === 'graph') return leavesOfGraph(this.model, element.id);
    const found = this.asGroup(element);
    if (found) return found.grouping.leavesIn(found.group);
    return leafOf(this.model, element) === undefined ? [] : [element.id];
  }
}
