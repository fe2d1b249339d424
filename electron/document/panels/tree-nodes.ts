import { isConstantElement } from '../../analysis/operator-counts';
import type { TreeState } from '../../contract/document-api';
import { elementKey, elementOfKey, type ElementRef } from '../../contract/element';
import type { Entry } from '../../contract/lists';
import { formatCount } from '../../contract/wording';
import type { Group } from '../../hierarchy/group';
import type { Grouping } from '../../hierarchy/grouping';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { leafElement, leavesOfGraph, type LeafId } from '../../model/leaves';
import { NONE, type GraphId, type Model } from '../../model/model';
import type { InferredTypes } from '../../model/typing';
import { listsGroups } from './entries';
import { treeEntryOf } from './tree-entries';

const SIDES = ['inputs', 'weights', 'outputs'] as const;
const FOLDERS = [...SIDES, 'hidden'] as const;
const FOLDER_LABELS = {
  inputs: 'Inputs',
  weights: 'Weights',
  outputs: 'Outputs',
  hidden: 'Hidden',
};

type Folder = (typeof FOLDERS)[number];

/** An element's key, or a negative number for one of the folders of a graph or a group. */
export type RowKey = number;

function folderKey(owner: ElementRef, folder: Folder): RowKey {
  return -1 - (elementKey(owner) * FOLDERS.length + FOLDERS.indexOf(folder));
}

function folderOfKey(key: RowKey): { owner: ElementRef; folder: Folder } {
  const index = -1 - key;
  const owner = elementOfKey(Math.floor(index / FOLDERS.length));
  return { owner, folder: FOLDERS[index % FOLDERS.length] };
}

/** The children and the text of each row of the tree. */
export class TreeNodes {
  private readonly model: Model;

  constructor(private readonly hierarchy: Hierarchy) {
    this.model = hierarchy.model;
  }

  childrenOf(key: RowKey, state: TreeState): RowKey[] {
    if (key < 0) return this.contentsOf(key, state);
    const element = elementOfKey(key);
    const level = this.levelAt(element, state);
    if (!level && element.kind !== 'graph') {
      return this.hierarchy.nestedIn(element).map(elementKey);
    }

    const folder = (name: Folder): RowKey[] => {
      const own = folderKey(element, name);
      return this.contentsOf(own, state).length > 0 ? [own] : [];
    };
    const body = level
      ? level.grouping.elementsIn(level.group).map(elementKey).concat(folder('hidden'))
      : this.listed(leavesOfGraph(this.model, element.id), state);
    if (element.kind !== 'graph' || this.model.isWeightsOnly) return body;
    return folder('inputs').concat(folder('weights'), body, folder('outputs'));
  }

  /** The rows from the top down to the one at which an element is found; none if there is no such. */
  keysDownTo(element: ElementRef, state: TreeState): RowKey[] {
    const { hierarchy, model } = this;
    if (element.kind === 'bundle') {
      const { grouping, bundle } = hierarchy.bundleOf(element.id);
      const graph: ElementRef = { kind: 'graph', id: grouping.graph.id };
      return [...this.keysDownTo(graph, state), folderKey(graph, `${bundle.side}s`)];
    }
    const found = hierarchy.asGroup(element);
    // Where groups have no rows, their first leaf stands for them.
    if (found && !this.groupingOf(found.grouping.graph.id, state)) {
      return this.keysDownTo(
        leafElement(model, found.grouping.order.leaves[found.group.start]),
        state,
      );
    }
    if (element.kind === 'value' && !model.isWeightsOnly)
      return this.keysDownToValue(element, state);
    if (state.hidesGroups) return hierarchy.lineageOf(element, () => false).map(elementKey);
    return hierarchy.lineageOf(element).flatMap((each, depth, lineage) => {
      const own = elementKey(each);
      return this.isHidden(each, state) ? [folderKey(lineage[depth - 1], 'hidden'), own] : own;
    });
  }

  isConstant(key: RowKey): boolean {
    return isConstantElement(this.model, elementOfKey(key));
  }

  describe(key: RowKey, state: TreeState, inferred: InferredTypes): Entry & { isFolder: boolean } {
    if (key >= 0) {
      const entry = treeEntryOf(this.hierarchy, elementOfKey(key), inferred, state.hidesGroups);
      return { ...entry, isFolder: false };
    }
    const { owner, folder } = folderOfKey(key);
    const note = formatCount(this.contentsOf(key, state).length);
    return { element: owner, label: FOLDER_LABELS[folder], note, isFolder: true };
  }

  /** A result that is no output has no row, and is found at the operation that makes it. */
  private keysDownToValue(element: ElementRef, state: TreeState): RowKey[] {
    const { graph: id, producer } = this.model.values[element.id];
    const graph: ElementRef = { kind: 'graph', id };
    const folder = SIDES.find((each) => this.model.graphs[id][each].includes(element.id));
    if (folder)
      return [...this.keysDownTo(graph, state), folderKey(graph, folder), elementKey(element)];
    return producer === NONE ? [] : this.keysDownTo({ kind: 'operation', id: producer }, state);
  }

  private contentsOf(key: RowKey, state: TreeState): RowKey[] {
    const { owner, folder } = folderOfKey(key);
    if (folder !== 'hidden') {
      return this.model.graphs[owner.id][folder].map((id) => elementKey({ kind: 'value', id }));
    }
    const level = this.levelAt(owner, state);
    return level ? this.listed(level.grouping.hidden.directlyIn(level.group), state) : [];
  }

  private listed(leaves: readonly LeafId[], { showsConstants }: TreeState): RowKey[] {
    const keys = leaves.map((id) => elementKey(leafElement(this.model, id)));
    return showsConstants ? keys : keys.filter((key) => !this.isConstant(key));
  }

  /** The level that lies under a group, or under a graph that is listed by groups. */
  private levelAt(
    element: ElementRef,
    state: TreeState,
  ): { grouping: Grouping; group?: Group } | undefined {
    if (element.kind === 'group') return this.hierarchy.groupOf(element.id);
    const grouping = element.kind === 'graph' ? this.groupingOf(element.id, state) : undefined;
    return grouping && { grouping };
  }

  private groupingOf(graph: GraphId, { hidesGroups }: TreeState): Grouping | undefined {
    return !hidesGroups && listsGroups(this.hierarchy, graph)
      ? this.hierarchy.groupingOf(graph)
      : undefined;
  }

  private isHidden({ kind, id }: ElementRef, state: TreeState): boolean {
    const grouping =
      kind === 'operation' && this.groupingOf(this.model.operations[id].graph, state);
    return grouping ? grouping.order.stepOf(id) === undefined : false;
  }
}
