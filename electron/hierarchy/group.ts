import { bisector } from 'd3';

/** Every item is a range of its graph's flow: the steps from `start` up to `end`. */
export interface StepRange {
  readonly start: number;
  readonly end: number;
}

/** One operation or weight. */
export interface Leaf extends StepRange {
  readonly kind: 'leaf';
  /** The module that it is all of, if any. */
  readonly name: string;
  /** The enclosing group, set with that group's level; undefined at the top of a graph. */
  parent: Group | undefined;
}

/**
 * - `module`: named by the file.
 * - `block`: found in the wiring.
 * - `stack`: like items in a row or side by side, which are its members.
 * - `copy`: a member that is made of several items.
 */
export type GroupKind = 'module' | 'block' | 'stack' | 'copy';

export class Group implements StepRange {
  parent: Group | undefined;

  constructor(
    readonly kind: GroupKind,
    readonly start: number,
    readonly end: number,
    /** The module's name; empty unless the file gives one. */
    readonly name: string,
    /** No member of this stack reads another. */
    readonly isParallel: boolean,
    /** Most modules are copies of the one before, and are never opened. */
    private content: readonly Item[] | (() => readonly Item[]),
  ) {}

  /** The group's contents, before repeats and blocks are looked for in there. */
  get parts(): readonly Item[] {
    if (typeof this.content === 'function') this.content = this.content();
    return this.content;
  }
}

export type Item = Leaf | Group;

export function newLeaf(step: number, name: string): Leaf {
  return { kind: 'leaf', start: step, end: step + 1, name, parent: undefined };
}

export function newGroup(
  kind: GroupKind,
  parts: readonly Item[],
  name = '',
  isParallel = false,
): Group {
  return new Group(kind, parts[0].start, parts[parts.length - 1].end, name, isParallel, parts);
}

/** A copy of an item, so many steps further on. */
export function shifted(item: Item, by: number, name = item.name): Item {
  if (!isGroup(item)) return newLeaf(item.start + by, name);
  const parts = (): Item[] => item.parts.map((part) => shifted(part, by));
  return new Group(item.kind, item.start + by, item.end + by, name, item.isParallel, parts);
}

export function isGroup(item: Item): item is Group {
  return item.kind !== 'leaf';
}

export function sizeOf({ start, end }: StepRange): number {
  return end - start;
}

export function holds({ start, end }: StepRange, step: number): boolean {
  return step >= start && step < end;
}

/** An item's ancestors from the top of the graph, and then the item itself. */
export function lineageOf(item: Item): Item[] {
  return item.parent ? [...lineageOf(item.parent), item] : [item];
}

const byEnd = bisector(({ end }: StepRange) => end);

/** The index of the item that holds a step, among items in order. */
export function indexHolding(items: readonly StepRange[], step: number): number {
  return Math.min(byEnd.right(items, step), items.length - 1);
}
