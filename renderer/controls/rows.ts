import type { Page, Range } from '$contract/lists';

/** A list of any length, of which ranges are asked for. */
export type RowSource<Row> = (range: Range) => Promise<Page<Row>>;

export function rowsOf<Row>(all: readonly Row[]): RowSource<Row> {
  return ({ start, count }) =>
    Promise.resolve({ total: all.length, rows: all.slice(start, start + count) });
}

/** The row that a key leads to, or nothing if the key does not move in a list. */
export function rowAfterKey(
  key: string,
  { active, total, pageSize }: { active: number; total: number; pageSize: number },
): number | undefined {
  const targets: Partial<Record<string, number>> = {
    ArrowDown: active + 1,
    ArrowUp: active - 1,
    PageDown: active + pageSize,
    PageUp: active - pageSize,
    Home: 0,
    End: total - 1,
  };
  const target = targets[key];
  if (target === undefined || total === 0) return undefined;
  return Math.min(Math.max(target, 0), total - 1);
}
