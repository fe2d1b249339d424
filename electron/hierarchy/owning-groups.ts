import { addTo } from '../model/group-by';
import { cached } from '../model/memoize';
import { NONE, type OperationId } from '../model/model';
import { Traversal } from '../model/traversal';
import { holds, isGroup, type Group, type Item } from './group';
import type { Levels } from './levels';

/** The hidden operations within a group: its own, and those of each item in it. */
interface Shares {
  readonly own: OperationId[];
  readonly byItem: Map<Item, OperationId[]>;
}

/** A hidden operation belongs to the smallest group that holds all the steps which it serves. */
export class OwningGroups {
  private readonly hidden: OperationId[];
  /** The first and last step that each operation from `base` on serves, or `NONE`. */
  private readonly first: Int32Array;
  private readonly last: Int32Array;
  private readonly base: number;

  constructor(private readonly levels: Levels) {
    const { graph, visibility } = levels.order.context;
    const hidden = (this.hidden = graph.operations.filter((id) => !visibility.isDrawn(id)));
    this.base = hidden.reduce((min, id) => Math.min(min, id), hidden[0] ?? 0);
    const span = hidden.reduce((max, id) => Math.max(max, id - this.base + 1), 0);
    this.first = this.firstToReach(span, 1);
    this.last = this.firstToReach(span, -1);
  }

  /** The group that owns a hidden operation; undefined for the top of the graph. */
  ownerOf(id: OperationId): Group | undefined {
    let owner: Group | undefined;
    for (let inner = this.innerHolding(id, owner); inner; inner = this.innerHolding(id, owner))
      owner = inner;
    return owner;
  }

  directlyIn(group: Group | undefined): readonly OperationId[] {
    return this.sharesOf(group).own;
  }

  /** The hidden operations in a group, at any depth. */
  within(group: Group | undefined): readonly OperationId[] {
    return group ? (this.sharesOf(group.parent).byItem.get(group) ?? []) : this.hidden;
  }

  private readonly sharesOf = cached((group: Group | undefined): Shares => {
    const shares: Shares = { own: [], byItem: new Map() };
    for (const id of this.within(group)) {
      const inner = this.innerHolding(id, group);
      if (inner) addTo(shares.byItem, inner, id);
      else shares.own.push(id);
    }
    return shares;
  });

  /** The group directly in this one that holds all the steps which an operation serves. */
  private innerHolding(id: OperationId, group: Group | undefined): Group | undefined {
    const first = this.first[id - this.base];
    if (first === NONE) return undefined;
    const item = this.levels.itemHolding(first, group);
    if (!isGroup(item) || !holds(item, this.last[id - this.base])) return undefined;
    // A stack holds nothing but its members.
    return item.kind !== 'stack' || this.innerHolding(id, item) ? item : undefined;
  }

  private firstToReach(span: number, direction: 1 | -1): Int32Array {
    const { base } = this;
    const { leaves, context } = this.levels.order;
    const served = new Int32Array(span).fill(NONE);
    if (span === 0) return served;
    const isWaiting = new Uint8Array(span);
    for (const id of this.hidden) isWaiting[id - base] = 1;
    let step = direction > 0 ? 0 : leaves.length - 1;
    const enter = (id: OperationId): boolean => {
      if (id < base || id - base >= span || !isWaiting[id - base]) return false;
      isWaiting[id - base] = 0;
      served[id - base] = step;
      return true;
    };
    const traversal = new Traversal(context.model);
    for (; step >= 0 && step < leaves.length; step += direction)
      traversal.upstream(leaves[step], enter);
    return served;
  }
}
