import { isConstantElement } from '../../analysis/operator-counts';
import { Terms } from '../../analysis/search';
import type { TreeRow, TreeState } from '../../contract/document-api';
import { THE_MODEL, elementKey, type ElementRef } from '../../contract/element';
import type { Page, Range } from '../../contract/lists';
import { lineageOf, sizeOf } from '../../hierarchy/group';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { valuesByGraph } from '../../hierarchy/paths';
import { leafOf } from '../../model/leaves';
import { memoizeLatest } from '../../model/memoize';
import { filterTextOf, listsGroups } from './entries';
import { TreeNodes, type RowKey } from './tree-nodes';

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

  firstState(): TreeState {
    const { hierarchy } = this;
    const main: ElementRef = { kind: 'graph', id: hierarchy.model.mainGraph };
    const expanded = [...hierarchy.lineageOf(main, () => false), ...this.wrappers()].map(
      elementKey,
    );
    return { expanded, filter: '', showsConstants: false };
  }

  rows(state: TreeState, { start, count }: Range): Page<TreeRow> {
    const slots = this.slotsOf(state);
    const rows = slots.slice(start, start + count).map((slot, i): TreeRow => {
      const showsChildren = slots[start + i + 1]?.parentIndex === start + i;
      const isLeaf = this.nodes.childrenOf(slot.key, state).length === 0;
      return {
        ...this.nodes.describe(slot.key, state),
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

  /** The modules that hold most of a module tree, as `model` does. Closed, they would be all of it. */
  private wrappers(): ElementRef[] {
    const { model } = this.hierarchy;
    if (!model.isWeightsOnly) return [];
    const grouping = this.hierarchy.groupingOf(model.mainGraph);
    const { levels } = grouping;
    return lineageOf(levels.leafAt(levels.order.size >> 1))
      .filter((item) => item.kind === 'module' && 2 * sizeOf(item) > levels.order.size)
      .map((item) => grouping.elementOf(item));
  }

  private flatten(state: TreeState): Slot[] {
    const expanded = new Set(state.expanded);
    const terms = new Terms(state.filter);
    const slots: Slot[] = [];

    const addChildren = (parent: RowKey, parentIndex: number, level: number): void => {
      const added: Slot[] = [];
      for (const key of this.nodes.childrenOf(parent, state)) {
        const slot = { key, level, parentIndex, position: added.length + 1, siblings: 0 };
        const length = slots.push(slot);
        if (!terms.isEmpty || expanded.has(key)) addChildren(key, length - 1, level + 1);
        if (terms.isEmpty || slots.length > length || this.nodes.matches(key, terms))
          added.push(slot);
        else slots.pop();
      }
      for (const slot of added) slot.siblings = added.length;
    };
    addChildren(elementKey(THE_MODEL), -1, 1);
    return slots;
  }
}

/** Constants are listed only beside another constant, or when asked for by name. */
export function siblingsNamed(
  hierarchy: Hierarchy,
  element: ElementRef,
  filter: string,
): ElementRef[] {
  const terms = new Terms(filter);
  const isNoise = (each: ElementRef): boolean => isConstantElement(hierarchy.model, each);
  const isListed = terms.isEmpty
    ? (each: ElementRef): boolean => isNoise(element) || !isNoise(each)
    : (each: ElementRef): boolean => terms.occurIn(filterTextOf(hierarchy, each));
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
