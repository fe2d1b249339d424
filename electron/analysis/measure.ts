// Something that is known about each operation, by which a picture can be coloured.
import { formatShare } from '../contract/wording';
import { innerGraphs, type Model, type OperationId, type ValueId } from '../model/model';

interface Described {
  readonly title: string;
  /** What it rests on, or leaves out. */
  readonly note?: string;
}

/** An operation's amount includes those of the graphs that it runs, so a group's is a plain sum. */
export interface Amounts extends Described {
  readonly kind: 'amounts';
  readonly byOperation: Float64Array;
  /** What was measured of operations themselves, apart from the graphs that they run. */
  readonly own?: ReadonlyMap<OperationId, number>;
  /**
   * `max` is for what does not add up, such as an error: a group has the greatest of its operations'
   * amounts, and NaN is an operation that has none.
   */
  readonly combine?: 'sum' | 'max';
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
  /** For what became of operations: a sign for each name, by which a box counts what it holds. */
  readonly signs?: readonly string[];
  /** The categories of some inputs. */
  readonly byValue?: ReadonlyMap<ValueId, number>;
  /** Operations whose boxes show a category for the sake of something that is tucked into them. */
  readonly implied?: { readonly category: number; readonly operations: ReadonlySet<OperationId> };
}

export type Measure = Amounts | Categories;

/** Undefined where there is nothing to show: a sum of 0, or no amount to take the greatest of. */
export function amountOf(
  { byOperation, combine }: Amounts,
  ids: readonly OperationId[],
): number | undefined {
  if (combine !== 'max')
    return ids.reduce((sum, id) => sum + (byOperation[id] || 0), 0) || undefined;
  const amounts = ids.map((id) => byOperation[id]).filter((amount) => !Number.isNaN(amount));
  return amounts.length > 0 ? amounts.reduce((most, amount) => Math.max(most, amount)) : undefined;
}

/** Whether a measure says something of an operation itself, and not only of the graphs that it runs. */
export function hasOwnFigure(measure: Measure, id: OperationId): boolean {
  return measure.kind === 'amounts'
    ? (measure.own?.has(id) ?? false)
    : measure.byOperation[id] >= 0;
}

/** For a list that has the operations of subgraphs too, which their owners must not count again. */
export function withoutSubgraphs(measure: Measure, { operations }: Model): Measure {
  if (measure.kind !== 'amounts') return measure;
  const byOperation = measure.byOperation.map((amount, id) =>
    operations[id].subgraphs.length === 0 ? amount : (measure.own?.get(id) ?? NaN),
  );
  return { ...measure, byOperation };
}

/** An amount with its share of the total, where it has one that is worth saying. */
export function describeAmount(measure: Amounts, amount: number): string {
  const { total, format, combine, hasShares = combine !== 'max' } = measure;
  const isTelling = hasShares && amount >= total / 1000 && amount <= total;
  return isTelling ? `${format(amount)} · ${formatShare(amount, total)}` : format(amount);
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
