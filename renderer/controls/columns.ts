export interface Column<Key extends string> {
  readonly key: Key;
  readonly title: string;
  /** The column's width, as a grid track whose least size is in pixels. */
  readonly width: string;
  /** A numeric column is set to the right, and first sorted from the largest down. */
  readonly isNumeric?: boolean;
  /** The lowest is the first that a narrow table leaves out. By default 2 for numbers, and 1 for text. */
  readonly priority?: number;
}

const GAP = 12;
/** The rows' padding, and the scroll bar. */
const MARGINS = 36;

/** A width in which a column of figures shows its title and the sorting arrow, unless that is very long. */
export function widthFor(title: string): string {
  return `minmax(${Math.min(Math.max(title.length * 7 + 16, 56), 130)}px, 0.8fr)`;
}

/** The columns that fit a width. The first, and the one that the table is sorted by, always stay. */
export function fittingColumns<Key extends string>(
  columns: readonly Column<Key>[],
  sortedBy: Key,
  width: number,
): Column<Key>[] {
  const roomFor = (column: Column<Key>): number => Number(/\d+/.exec(column.width)) + GAP;
  const priorityOf = ({ priority, isNumeric }: Column<Key>): number =>
    priority ?? (isNumeric ? 2 : 1);
  const optional = columns
    .slice(1)
    .filter(({ key }) => key !== sortedBy)
    .reverse()
    .sort((a, b) => priorityOf(a) - priorityOf(b));

  const kept = new Set(columns);
  let needed = columns.reduce((sum, column) => sum + roomFor(column), MARGINS - GAP);
  for (const column of optional) {
    if (needed <= width) break;
    kept.delete(column);
    needed -= roomFor(column);
  }
  return [...kept];
}
