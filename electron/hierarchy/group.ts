import { bisector } from 'd3';
import type { Block } from './blocks/block';
import type { StepRange } from './topological-order';

export type { StepRange };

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
 * - `block`: a standard one, such as attention. It may also be a module that the file names.
 * - `cluster`: cut from a crowded level where few values cross.
 * - `stack`: like items in a row or side by side, which are its members.
 * - `copy`: a member that is made of several items.
 */
export type GroupKind = 'module' | 'block' | 'cluster' | 'stack' | 'copy';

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
    /** The block that was found here, or in the module of which this one is a copy. */
    readonly block?: Block,
  ) {}

  /** A stack as all of a module. */
  within(module: string): Group {
    return new Group(this.kind, this.start, this.end, module, this.isParallel, this.content);
  }

  /** The group's contents, before repeats and clusters are looked for in there. */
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

/** A copy of an item, so many steps further on. `rename` is for the modules directly in it. */
export function shifted(
  item: Item,
  by: number,
  name = item.name,
  rename?: (name: string) => string,
): Item {
  if (!isGroup(item)) return newLeaf(item.start + by, name);
  const parts = (): Item[] =>
    item.parts.map((part) => {
      const isModule = part.name !== '' && part.kind !== 'stack';
      return shifted(part, by, rename?.(part.name), isModule ? undefined : rename);
    });
  return new Group(
    item.kind,
    item.start + by,
    item.end + by,
    name,
    item.isParallel,
    parts,
    item.block,
  );
}

export function isGroup(item: Item): item is Group {
  return item.kind !== 'leaf';
}

/** A group that the file names, be it a standard block or not. */
export function isModule(item: Item): boolean {
  return item.kind === 'module' || (item.kind === 'block' && item.name !== '');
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
