import { NONE, type Model, type OperationId } from '../../model/model';
import type { Flood } from '../flood';
import { holds, isGroup, type Group, type Item } from './group';
import type { Outline } from './outline';

/** The tucked operations within a group: its own, and those of each item in it. */
interface Shares {
  readonly own: OperationId[];
  readonly byItem: Map<Item, OperationId[]>;
}

/** Where the operations that are tucked away belong: in the smallest group that holds all they serve. */
export class Homes {
  /** By operation, from that of the graph's first: the first and last step served, or `NONE`. */
  private readonly first: Int32Array;
  private readonly last: Int32Array;
  private readonly base: number;
  private readonly tucked: OperationId[];
  private readonly shares = new Map<Group | undefined, Shares>();

  constructor(
    private readonly outline: Outline,
    flood: Flood,
  ) {
    const { operations } = outline.graph;
    this.tucked = operations.filter((id) => outline.stepOf(id) === undefined);
    this.base = operations.reduce((least, id) => Math.min(least, id), operations[0] ?? 0);
    const span = operations.reduce((most, id) => Math.max(most, id - this.base + 1), 0);
    const steps = [...outline.levels.flow.operations.keys()];
    this.first = this.firstToReach(steps, span, flood);
    this.last = this.firstToReach(steps.toReversed(), span, flood);
  }

  /** Undefined for the top of the graph. */
  homeOf(id: OperationId): Group | undefined {
    let home: Group | undefined;
    for (let inner = this.innerHolding(id, undefined); inner; inner = this.innerHolding(id, home)) {
      home = inner;
    }
    return home;
  }

  residentsOf(group: Group | undefined): readonly OperationId[] {
    return this.sharesOf(group).own;
  }

  /** At any depth. */
  tuckedIn(group: Group | undefined): readonly OperationId[] {
    if (!group) return this.tucked;
    return this.sharesOf(this.outline.levels.parentOf(group)).byItem.get(group) ?? [];
  }

  private sharesOf(group: Group | undefined): Shares {
    let shares = this.shares.get(group);
    if (shares) return shares;
    this.shares.set(group, (shares = { own: [], byItem: new Map() }));
    for (const id of this.tuckedIn(group)) {
      const inner = this.innerHolding(id, group);
      if (inner && !shares.byItem.has(inner)) shares.byItem.set(inner, []);
      (inner ? shares.byItem.get(inner) : shares.own)?.push(id);
    }
    return shares;
  }

  /** The group directly in this one that holds all an operation serves, and so can hold it. */
  private innerHolding(id: OperationId, group: Group | undefined): Group | undefined {
    const first = this.first[id - this.base];
    if (first === NONE) return undefined;
    const item = this.outline.levels.itemHolding(first, group);
    if (!isGroup(item) || !holds(item, this.last[id - this.base])) return undefined;
    // A stack holds nothing but its members.
    return item.kind !== 'stack' || this.innerHolding(id, item) ? item : undefined;
  }

  private firstToReach(steps: readonly number[], span: number, flood: Flood): Int32Array {
    const { base } = this;
    const { operations } = this.outline.levels.flow;
    const served = new Int32Array(span).fill(NONE);
    const isWaiting = new Uint8Array(span);
    for (const id of this.tucked) isWaiting[id - base] = 1;
    let step = NONE;
    const enters = (id: OperationId): boolean => {
      if (!isWaiting[id - base]) return false;
      isWaiting[id - base] = 0;
      served[id - base] = step;
      return true;
    };
    for (step of steps) flood.upstream([operations[step].id], enters);
    return served;
  }
}

/** The operation of a graph that is, or holds in its subgraphs, the given one. Else `NONE`. */
export function ownerIn(model: Model, graph: number, operation: OperationId): OperationId {
  let id = operation;
  while (id !== NONE && model.operations[id].graph !== graph) {
    id = model.graphs[model.operations[id].graph].owner;
  }
  return id;
}
