import { ConflictMark, type Picture } from '../contract/picture/picture';
import type { View } from '../contract/picture/view';
import type { Hierarchy } from '../hierarchy/hierarchy';
import type { Conflict } from '../model/typing';
import { Highlighter } from './highlight';

/** The picture with a mark on each box that has a shape conflict, or hides one. */
export function withConflictMarks(
  picture: Picture,
  conflicts: readonly Conflict[],
  hierarchy: Hierarchy,
  view: View,
): Picture {
  if (conflicts.length === 0) return picture;
  const marks = new Uint8Array(picture.boxes.count);
  const mark = (chosen: readonly Conflict[], kind: number): void => {
    const highlighter = new Highlighter(hierarchy, view);
    for (const { operation: id } of chosen) highlighter.add({ kind: 'operation', id });
    for (const box of highlighter.applyTo(picture, false).boxes) marks[box] = kind;
  };
  mark(conflicts.slice(1), ConflictMark.later);
  mark(conflicts.slice(0, 1), ConflictMark.first);
  return { ...picture, conflicts: marks };
}
