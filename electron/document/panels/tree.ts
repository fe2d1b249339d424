import { isConstantElement } from '../../analysis/operator-counts';
import type { ModelFunction, TreeRow, TreeState } from '../../contract/document-api';
import { THE_MODEL, elementKey, elementOfKey, type ElementRef } from '../../contract/element';
import type { Page, Range } from '../../contract/lists';
import { lineageOf, sizeOf } from '../../hierarchy/group';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { valuesByGraph } from '../../hierarchy/paths';
import { functionsOf } from '../../model/entry-points';
import { leafOf } from '../../model/leaves';
import { memoizeLatest } from '../../model/memoize';
import type { GraphId } from '../../model/model';
import type { InferredTypes } from '../../model/typing';
import { labelOf, listsGroups } from './entries';
import { TreeFilter } from './tree-filter';
import { TreeNodes, type RowKey } from './tree-nodes';

/** As many rows as a small window shows. */
const ROWS_IN_SIGHT = 20;

/** A row that shows. Its texts are made only when it comes into view. */
interface Slot {
  readonly key: RowKey;
  readonly level: number;
  readonly parentIndex: number;
  readonly position: number;
  siblings: number;
}

/** The structure as the rows of a tree, any range of which can be asked for. */
export class Tree {
  private readonly slotsOf = memoizeLatest((state: TreeState) => this.flatten(state));
  private readonly nodes: TreeNodes;

  constructor(private readonly hierarchy: Hierarchy) {
    this.nodes = new TreeNodes(hierarchy);
  }

  /** The main graph is open, unless its rows would push another function out of sight. */
  firstState(): TreeState {
    const [main, ...others] = this.functions();
    const expanded = [...main.rows, ...this.wrappers().map(elementKey)];
    const state = { expanded, filter: '', showsConstants: false };
    if (others.length === 0) return state;

    const ofOthers = new Set(others.flatMap(({ rows }) => rows));
    const last = this.slotsOf(state).findLastIndex(({ key }) => ofOthers.has(key));
    if (last < ROWS_IN_SIGHT) return state;
    return { ...state, expanded: expanded.filter((key) => ofOthers.has(key)) };
  }

  functions(): ModelFunction[] {
    return Array.from(functionsOf(this.hierarchy.model), ([name, graph]) => ({
      name: labelOf(name),
      graph,
      rows: this.rowsDownTo(graph),
    }));
  }

  rows(state: TreeState, { start, count }: Range, inferred: InferredTypes): Page<TreeRow> {
    const slots = this.slotsOf(state);
    const rows = slots.slice(start, start + count).map((slot, i): TreeRow => {
      const showsChildren = slots[start + i + 1]?.parentIndex === start + i;
      const isLeaf = this.nodes.childrenOf(slot.key, state).length === 0;
      return {
        ...this.nodes.describe(slot.key, state, inferred),
        ...slot,
        isExpanded: isLeaf ? undefined : showsChildren,
      };
    });
    return { total: slots.length, rows };
  }

  reveal(element: ElementRef, before: TreeState): { state: TreeState; index: number } {
    const keys = this.nodes.keysDownTo(element, before);
    const key = keys.pop();
    if (key === undefined) return { state: before, index: -1 };
    const state = {
      ...before,
      expanded: [...new Set([...before.expanded, ...keys])],
      showsConstants: before.showsConstants || this.nodes.isConstant(key),
    };
    return { state, index: this.slotsOf(state).findIndex((slot) => slot.key === key) };
  }

  setAllExpanded(key: RowKey, isExpanded: boolean, state: TreeState): TreeState {
    const branches = new Set(this.branches(key, state));
    const others = state.expanded.filter((other) => !branches.has(other));
    return { ...state, expanded: isExpanded ? [...others, ...branches] : others };
  }

  /** A row and all below it that can be opened. */
  private branches(key: RowKey, state: TreeState): RowKey[] {
    const children = this.nodes.childrenOf(key, state);
    if (children.length === 0) return [];
    // The folders of inputs, weights and hidden operations stay as they are.
    const elements = children.filter((child) => child >= 0);
    return [key].concat(elements.flatMap((child) => this.branches(child, state)));
  }

  private rowsDownTo(id: GraphId): RowKey[] {
    return this.hierarchy.lineageOf({ kind: 'graph', id }, () => false).map(elementKey);
  }

  /** The modules that hold most of a module tree, as `model` does. Closed, they would be all of it. */
  private wrappers(): ElementRef[] {
    const { model } = this.hierarchy;
    if (!model.isWeightsOnly || model.values.length === 0) return [];
    const grouping = this.hierarchy.groupingOf(model.mainGraph);
    const { levels } = grouping;
    return lineageOf(levels.leafAt(levels.order.size >> 1))
      .filter((item) => item.kind === 'module' && 2 * sizeOf(item) > levels.order.size)
      .map((item) => grouping.elementOf(item));
  }

  private flatten(state: TreeState): Slot[] {
    const filter = new TreeFilter(this.hierarchy, state.filter, !state.hidesGroups);
    const toggled = new Set(state.toggled);
    const expanded = filter.isEmpty ? new Set(state.expanded) : toggled;
    const slots: Slot[] = [];

    const addChildren = (parentIndex: number, isFiltered: boolean): void => {
      const { key: parent = elementKey(THE_MODEL), level = 0 } = slots[parentIndex] ?? {};
      const added: Slot[] = [];
      for (const key of this.nodes.childrenOf(parent, state)) {
        const position = added.length + 1;
        const slot = { key, level: level + 1, parentIndex, position, siblings: 0 };
        const index = slots.push(slot) - 1;
        if (isFiltered) addChildren(index, true);
        const holdsMatches = slots.length > index + 1;
        if (isFiltered && !holdsMatches && (key < 0 || !filter.matches(elementOfKey(key)))) {
          slots.pop();
          continue;
        }
        added.push(slot);
        // A match that holds no others opens to all that is in it.
        if (!holdsMatches && expanded.has(key)) addChildren(index, false);
        else if (holdsMatches && toggled.has(key)) slots.length = index + 1;
      }
      for (const slot of added) slot.siblings = added.length;
    };
    addChildren(-1, !filter.isEmpty);
    return slots;
  }
}

/** Constants are listed only beside another constant, or when asked for by name. */
export function siblingsNamed(
  hierarchy: Hierarchy,
  element: ElementRef,
  filter: string,
): ElementRef[] {
  const wanted = new TreeFilter(hierarchy, filter, true);
  const isNoise = (each: ElementRef): boolean => isConstantElement(hierarchy.model, each);
  const isListed = wanted.isEmpty
    ? (each: ElementRef): boolean => isNoise(element) || !isNoise(each)
    : (each: ElementRef): boolean => wanted.matches(each);
  return siblingsOf(hierarchy, element).filter(isListed);
}

function siblingsOf(hierarchy: Hierarchy, element: ElementRef): readonly ElementRef[] {
  const { model } = hierarchy;
  const { kind } = element;
  const parent = hierarchy.parentInFile(element);
  if (parent?.kind !== 'graph') return parent ? hierarchy.nestedIn(parent) : [];
  const isGrouped = leafOf(model, element) !== undefined && listsGroups(hierarchy, parent.id);
  if (!isGrouped && (kind === 'value' || kind === 'operation')) {
    const ids =
      kind === 'value' ? valuesByGraph(model).of(parent.id) : model.graphs[parent.id].operations;
    return ids.map((id) => ({ kind, id }));
  }

  const grouping = hierarchy.groupingOf(parent.id);
  if (kind === 'bundle') return grouping.bundles.map((bundle) => grouping.elementOfBundle(bundle));
  if (kind === 'group') return grouping.elementsIn(hierarchy.groupOf(element.id).group.parent);
  const group = grouping.groupAround(element.id);
  if (grouping.order.stepOf(element.id) !== undefined) return grouping.elementsIn(group);
  return grouping.hidden.directlyIn(group).map((id) => ({ kind, id }));
}
