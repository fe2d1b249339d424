import { isConstantElement } from '../analysis/census';
import type { Terms } from '../analysis/search';
import type { Entry, TreeState } from '../contract/document-api';
import { elementKey, elementOfKey, type ElementRef } from '../contract/element';
import { formatCount } from '../contract/wording';
import type { Group } from '../diagram/grouping/group';
import type { Outline } from '../diagram/grouping/outline';
import { elementFor, isModuleTree } from '../model/holders';
import { NONE, type GraphId, type Model, type OperationId } from '../model/model';
import { entryOf } from './entries';
import type { Hierarchy } from './groups/hierarchy';

const SIDES = ['inputs', 'weights', 'outputs'] as const;
const FOLDERS = [...SIDES, 'tucked'] as const;
const FOLDER_LABELS = {
  inputs: 'Inputs',
  weights: 'Weights',
  outputs: 'Outputs',
  tucked: 'Tucked away',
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

/** What lies under each row of the tree, and what the row says. */
export class TreeNodes {
  private readonly model: Model;

  constructor(private readonly hierarchy: Hierarchy) {
    this.model = hierarchy.structure.model;
  }

  childrenOf(key: RowKey, state: TreeState): RowKey[] {
    if (key < 0) return this.contentsOf(key, state);
    const element = elementOfKey(key);
    const level = this.levelAt(element, state);
    if (!level && element.kind !== 'graph') {
      return this.hierarchy.structure.nestedIn(element).map(elementKey);
    }

    const folder = (name: Folder): RowKey[] => {
      const own = folderKey(element, name);
      return this.contentsOf(own, state).length > 0 ? [own] : [];
    };
    const body = level
      ? this.hierarchy
          .elementsIn(level.outline, level.group)
          .map(elementKey)
          .concat(folder('tucked'))
      : this.listed(this.model.graphs[element.id].operations, state);
    if (element.kind !== 'graph' || isModuleTree(this.model, element.id)) return body;
    return folder('inputs').concat(folder('weights'), body, folder('outputs'));
  }

  /** The rows from the top down to the one at which an element is found; none if there is no such. */
  keysDownTo(element: ElementRef, state: TreeState): RowKey[] {
    const { structure, grouping } = this.hierarchy;
    const found = grouping.find(element);
    if (found) {
      const { outline, group } = found;
      const graph: ElementRef = { kind: 'graph', id: outline.graph.id };
      if (group.kind === 'bundle')
        return [...this.keysDownTo(graph, state), folderKey(graph, `${group.side}s`)];
      // Where groups have no rows, their first operation stands for them.
      const [first] = outline.operationsIn(group);
      if (!this.outlineOf(graph.id, state)) return this.keysDownTo(elementFor(first), state);
    }
    if (element.kind === 'value' && !isModuleTree(this.model, this.model.values[element.id].graph))
      return this.keysDownToValue(element, state);
    if (state.hidesGroups) return structure.lineage(element).map(elementKey);
    return this.hierarchy.lineage(element).flatMap((each, depth, lineage) => {
      const own = elementKey(each);
      return this.isTucked(each, state) ? [folderKey(lineage[depth - 1], 'tucked'), own] : own;
    });
  }

  isConstant(key: RowKey): boolean {
    return isConstantElement(this.model, elementOfKey(key));
  }

  matches(key: RowKey, terms: Terms): boolean {
    if (key < 0) return false;
    const element = elementOfKey(key);
    const operation = element.kind === 'operation' ? this.model.operations[element.id] : undefined;
    return terms.occurIn(this.hierarchy.nameOf(element), operation?.operator.name);
  }

  describe(key: RowKey, state: TreeState): Entry & { isFolder: boolean } {
    const { hierarchy } = this;
    if (key >= 0) {
      const element = elementOfKey(key);
      const entry = state.hidesGroups
        ? entryOf(hierarchy.structure, element)
        : hierarchy.entryOf(element);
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
    if (folder !== 'tucked') {
      return this.model.graphs[owner.id][folder].map((id) => elementKey({ kind: 'value', id }));
    }
    const level = this.levelAt(owner, state);
    return level ? this.listed(level.outline.homes.residentsOf(level.group), state) : [];
  }

  private listed(operations: readonly OperationId[], { showsConstants }: TreeState): RowKey[] {
    const keys = operations.map((id) => elementKey(elementFor(this.model.operations[id])));
    return showsConstants ? keys : keys.filter((key) => !this.isConstant(key));
  }

  /** The level of an outline that lies under a group, or under a graph that is listed by groups. */
  private levelAt(
    element: ElementRef,
    state: TreeState,
  ): { outline: Outline; group?: Group } | undefined {
    const found = this.hierarchy.grouping.find(element);
    if (found && found.group.kind !== 'bundle')
      return { outline: found.outline, group: found.group };
    const outline = element.kind === 'graph' ? this.outlineOf(element.id, state) : undefined;
    return outline && { outline };
  }

  private outlineOf(graph: GraphId, { hidesGroups }: TreeState): Outline | undefined {
    return hidesGroups ? undefined : this.hierarchy.listedOutline(graph);
  }

  private isTucked({ kind, id }: ElementRef, state: TreeState): boolean {
    const outline = kind === 'operation' && this.outlineOf(this.model.operations[id].graph, state);
    return outline ? outline.stepOf(id) === undefined : false;
  }
}
