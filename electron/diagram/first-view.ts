import { countOperations } from '../analysis/operator-counts';
import type { View } from '../contract/picture/view';
import { holds, isGroup, sizeOf, type Group, type Item } from '../hierarchy/group';
import type { Grouping } from '../hierarchy/grouping';
import type { Hierarchy } from '../hierarchy/hierarchy';
import { graphsRunBy } from '../model/leaves';
import { NONE, innerGraphs, type GraphId, type Model } from '../model/model';
import { Folds, callsThrough, operationFoldKey } from './folds';

/** Up to this many operations there is no clutter to spare anyone: all but blocks is open and drawn. */
const SMALL_GRAPH = 30;
const BOXES = { min: 8, besideLayer: 18, withGroups: 45, withSubgraphs: 60 };
const MAX_SUBGRAPH_DEPTH = 4;
/** The stack that is the model's body shows its member, if there is much to see in that. */
const MAIN_STACK = { minMember: 12, minModules: 4, share: 0.5, shareIfLong: 0.3, long: 6 };
/** An encoder and a decoder each show a layer. */
const LAYERS = { max: 2, minShare: 0.08, minShareAlone: 0.25, maxItemsAlone: 20 };
/** A large module opens if much of it is stacks, and any group if it hides a large stack. */
const STAGE = { share: 0.1, stackShare: 0.2 };

function plainView(model: Model, graph: GraphId): View {
  return {
    graph,
    focus: null,
    direction: 'down',
    showsGroups: true,
    isAllOpen: false,
    folds: {},
    unrolled: {},
    members: {},
    showsConstants: false,
    showsShapeArithmetic: countOperations(model, graph) <= SMALL_GRAPH,
    showsQuantization: false,
    revealed: [],
  };
}

/** The view that a graph opens with: as far open as shows its architecture, within a few dozen boxes. */
export function firstView(hierarchy: Hierarchy, graph: GraphId): View {
  const view = plainView(hierarchy.model, graph);
  return { ...view, folds: new Opener(hierarchy, view).choose() };
}

/** An item that has a box in the picture so far. */
interface Shown {
  readonly item: Item;
  readonly folds: Folds;
  /** How many times over it occurs, through the open stacks around it. */
  readonly copies: number;
  /** How many subgraphs down it is. */
  readonly depth: number;
}

class Opener {
  private readonly opened: Record<string, boolean> = {};
  private closed: Shown[] = [];
  private boxes = 0;
  private showsLayer = false;

  constructor(
    private readonly hierarchy: Hierarchy,
    private readonly view: View,
  ) {}

  choose(): Record<string, boolean> {
    this.boxes = this.boxesOf(this.view.graph);
    this.showGraph(this.view.graph, '', 0);
    this.openLayers();
    const declined = new Set<Shown>();
    for (let next; (next = this.largest((each) => !declined.has(each)));) {
      declined.add(next);
      if (!isGroup(next.item)) this.openOperation(next);
      else if (this.admits(next) && !this.open(this.withNamesakes(next))) this.open([next]);
    }
    while (this.boxes < BOXES.min) {
      const largest = this.largest(({ item }) => isGroup(item) && !isMinorBlock(item));
      if (!largest || !this.open([largest])) break;
    }
    return this.opened;
  }

  /** Before all else, one layer of each main stack shows, with the groups around it. */
  private openLayers(): void {
    const grouping = this.hierarchy.groupingOf(this.view.graph);
    for (const layers of mainLayersOf(grouping)) {
      for (
        let next;
        (next = this.largest(({ item }) => isGroup(item) && holds(item, layers.start)));
      ) {
        if (!this.open([next], BOXES.withSubgraphs) || next.item === layers) break;
      }
      this.showsLayer = true;
    }
  }

  /** Beside an open layer there is little height left for the stages of a backbone. */
  private admits(shown: Shown): boolean {
    const added = insideOf(shown.item, shown.folds.grouping).length;
    return (!this.showsLayer || this.boxes + added <= BOXES.besideLayer) && isTelling(shown);
  }

  private largest(admits: (shown: Shown) => boolean): Shown | undefined {
    const weightOf = ({ item, copies }: Shown): number => sizeOf(item) * copies;
    return this.closed
      .filter(admits)
      .reduce<Shown | undefined>((a, b) => (a && weightOf(a) >= weightOf(b) ? a : b), undefined);
  }

  /** `layer1` to `layer4` open together, if there is room. */
  private withNamesakes(shown: Shown): Shown[] {
    if (shown.item.kind !== 'module') return [shown];
    const { grouping } = shown.folds;
    const placeOf = ({ item }: Shown): Group | undefined => item.parent;
    return this.closed.filter(
      (other) =>
        other.folds === shown.folds &&
        other.item.kind === 'module' &&
        placeOf(other) === placeOf(shown) &&
        grouping.names.stable(other.item) === grouping.names.stable(shown.item),
    );
  }

  private open(groups: readonly Shown[], budget = BOXES.withGroups): boolean {
    const insides = groups.map(({ item, folds }) => insideOf(item, folds.grouping));
    const added = insides.reduce((sum, items) => sum + items.length, 0);
    const isSmall = groups[0].folds.grouping.order.size <= SMALL_GRAPH;
    if (this.boxes + added > (isSmall ? BOXES.withSubgraphs : budget)) return false;
    this.boxes += added;
    this.closed = this.closed.filter((each) => !groups.includes(each));
    groups.forEach(({ item, folds, copies, depth }, i) => {
      if (!isGroup(item)) return;
      this.opened[folds.keyOf(item)] = true;
      const inside = copies * (item.kind === 'stack' ? item.parts.length : 1);
      this.show(insides[i], { folds, copies: inside, depth });
    });
    return true;
  }

  private openOperation({ item, folds, depth }: Shown): void {
    const operation = folds.grouping.order.operationAt(item.start);
    const { id, callee } = operation;
    if (callee !== NONE && (this.boxes >= BOXES.min || !this.isModule(callee))) return;
    if (this.showsLayer && this.hierarchy.visibility.runsBesideData(id)) return;
    const graphs = innerGraphs(operation);
    const added = graphs.reduce((sum, graph) => sum + this.boxesOf(graph), 0);
    if (depth >= MAX_SUBGRAPH_DEPTH || this.boxes + added > BOXES.withSubgraphs) return;
    this.boxes += added;
    this.opened[operationFoldKey(folds.calls, id)] = true;
    for (const graph of graphs) {
      this.showGraph(
        graph,
        graph === callee ? callsThrough(folds.calls, id) : folds.calls,
        depth + 1,
      );
    }
  }

  /** A function that is part of the architecture, rather than an operator spelled out. */
  private isModule(graph: GraphId): boolean {
    const { graphs, operations } = this.hierarchy.model;
    const calls = graphs[graph].operations.filter((id) => operations[id].callee !== NONE);
    return calls.length > 1 || this.hierarchy.groupingOf(graph).levels.order.size > SMALL_GRAPH;
  }

  private boxesOf(graph: GraphId): number {
    const { levels, bundles, graph: own } = this.hierarchy.groupingOf(graph);
    const saved = bundles.reduce((sum, { values }) => sum + values.length - 1, 0);
    return levels.top.length + own.inputs.length + own.outputs.length - saved;
  }

  private showGraph(graph: GraphId, calls: string, depth: number): void {
    const folds = new Folds(this.view, this.hierarchy.groupingOf(graph), calls);
    this.show(folds.grouping.levels.top, { folds, copies: 1, depth });
  }

  private show(items: readonly Item[], place: Omit<Shown, 'item'>): void {
    for (const item of items) {
      const { model, order } = place.folds.grouping;
      if (isGroup(item) || graphsRunBy(model, order.leaves[item.start]).length > 0)
        this.closed.push({ item, ...place });
    }
  }
}

/** The items that show when a group opens. A stack shows the inside of its first member. */
function insideOf(item: Item, { levels }: Grouping): readonly Item[] {
  if (!isGroup(item)) return [item];
  const items = levels.itemsOf(item);
  if (item.kind !== 'stack') return items;
  return isGroup(items[0]) ? levels.itemsOf(items[0]) : [items[0]];
}

/** A layer or a normalization says all in its title. */
function isMinorBlock({ kind, parts: [first], block }: Group): boolean {
  if (kind === 'stack') return isGroup(first) && isMinorBlock(first);
  return (
    block !== undefined &&
    /convolution|linear|embedding|activation|norm|mask|rotary/.test(block.kind)
  );
}

/** Stacks of layers with attention in them, or such a layer alone: the largest first. */
function mainLayersOf({ levels }: Grouping): Group[] {
  const hasAttention = (item: Item): boolean =>
    isGroup(item) &&
    levels.itemsOf(item).some((each) => isGroup(each) && each.block?.kind === 'attention');
  const layersIn = (items: readonly Item[]): Group[] =>
    items.filter(isGroup).flatMap((group) => {
      if (group.kind === 'block' || sizeOf(group) < LAYERS.minShare * levels.order.size) return [];
      const inside = levels.itemsOf(group);
      if (group.kind !== 'stack') {
        const inner = layersIn(inside);
        return inner.length === 0 &&
          inside.length <= LAYERS.maxItemsAlone &&
          hasAttention(group) &&
          sizeOf(group) >= LAYERS.minShareAlone * levels.order.size
          ? [group]
          : inner;
      }
      return hasAttention(inside[0])
        ? [group]
        : layersIn(inside.slice(0, 1)).length > 0
          ? [group]
          : [];
    });
  const found = layersIn(levels.top).sort((a, b) => sizeOf(b) - sizeOf(a));
  // Stages of like layers are all seen in one of them.
  const sizes = found.map(
    (group) =>
      levels.itemsOf(group.kind === 'stack' ? (levels.itemsOf(group)[0] as Group) : group).length,
  );
  return found.filter((_, i) => sizes.indexOf(sizes[i]) === i).slice(0, LAYERS.max);
}

function isTelling({ item, copies, folds: { grouping } }: Shown): boolean {
  const { levels } = grouping;
  if (item.kind === 'block' || (isGroup(item) && isMinorBlock(item))) return false;
  if (!isGroup(item) || levels.order.size <= SMALL_GRAPH) return true;
  const share = (sizeOf(item) * copies) / levels.order.size;
  if (item.kind === 'stack') {
    const isLong = item.parts.length >= MAIN_STACK.long;
    const isBody = share >= (isLong ? MAIN_STACK.shareIfLong : MAIN_STACK.share);
    const modules = insideOf(item, grouping).filter(({ name }) => name !== '');
    const isModular = modules.length >= MAIN_STACK.minModules && modules.some(isGroup);
    const isRich = isModular || sizeOf(item.parts[0]) >= MAIN_STACK.minMember;
    return copies === 1 && isBody && isRich;
  }
  const stacksIn = (each: Item): number[] => {
    if (!isGroup(each)) return [];
    return each.kind === 'stack' ? [sizeOf(each)] : levels.itemsOf(each).flatMap(stacksIn);
  };
  if (share < STAGE.share) return false;
  const sizes = stacksIn(item);
  const isStage = item.kind === 'module' && 3 * sizes.reduce((a, b) => a + b, 0) >= sizeOf(item);
  return isStage || sizes.some((size) => size * copies >= STAGE.stackShare * levels.order.size);
}
