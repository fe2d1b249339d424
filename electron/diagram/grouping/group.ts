/** Every item is a stretch of its graph's flow: the steps from `start` up to `end`. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

/** One operation. */
export interface Leaf extends Stretch {
  readonly kind: 'leaf';
  /** The module that it is all of, if any. */
  readonly name: string;
}

/**
 * - `module`: named by the file.
 * - `block`: found in the wiring.
 * - `stack`: like items in a row or side by side, which are its members.
 * - `copy`: a member that is made of several items.
 */
export type GroupKind = 'module' | 'block' | 'stack' | 'copy';

export interface Group extends Stretch {
  readonly kind: GroupKind;
  /** Empty unless the file gives one. */
  readonly name: string;
  /** What it holds, before repeats and blocks are looked for in there. */
  readonly parts: readonly Item[];
  /** For a stack: no member reads another. */
  readonly isParallel: boolean;
}

export type Item = Leaf | Group;

export function sizeOf({ start, end }: Stretch): number {
  return end - start;
}

export function holds({ start, end }: Stretch, step: number): boolean {
  return step >= start && step < end;
}

export function newGroup(
  kind: GroupKind,
  parts: readonly Item[],
  name = '',
  isParallel = false,
): Group {
  return { kind, start: parts[0].start, end: parts[parts.length - 1].end, name, parts, isParallel };
}

export function isGroup(item: Item): item is Group {
  return item.kind !== 'leaf';
}

/** The index of the item that holds a step, among items in order. */
export function indexHolding(items: readonly Stretch[], step: number): number {
  let low = 0;
  let high = items.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle].end <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}
