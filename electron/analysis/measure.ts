// Something that is known about each operation, by which a picture can be coloured.
import { innerGraphs, type Model, type OperationId } from '../model/model';

interface Described {
  readonly title: string;
  /** What it rests on, or leaves out. */
  readonly note?: string;
}

/** An operation's amount includes those of the graphs that it runs, so a group's is a plain sum. */
export interface Amounts extends Described {
  readonly kind: 'amounts';
  readonly byOperation: Float64Array;
  /** The whole model's. */
  readonly total: number;
  /** False where a part's share of the total would mean nothing. */
  readonly hasShares?: boolean;
  format(amount: number): string;
}

export interface Categories extends Described {
  readonly kind: 'categories';
  readonly names: readonly string[];
  /** An index into `names`, or -1. */
  readonly byOperation: Int32Array;
  /** There are two: what is in order, and then what calls for attention. */
  readonly isVerdict?: boolean;
}

export type Measure = Amounts | Categories;

export function amountOf({ byOperation }: Amounts, ids: readonly OperationId[]): number {
  return ids.reduce((sum, id) => sum + byOperation[id], 0);
}

/** How many of these operations, and of those that they run, are in each category; the most first. */
export function categoriesOf(
  { byOperation }: Categories,
  ids: readonly OperationId[],
  model: Model,
): [category: number, count: number][] {
  const counts = new Map<number, number>();
  const reached = new Set(ids);
  for (const id of reached) {
    const category = byOperation[id];
    if (category >= 0) counts.set(category, (counts.get(category) ?? 0) + 1);
    for (const graph of innerGraphs(model.operations[id])) {
      for (const inner of model.graphs[graph].operations) reached.add(inner);
    }
  }
  return [...counts].sort(([, a], [, b]) => b - a);
}
