// A measure is an amount or a category for each operation, by which a picture can be coloured.
import type { Aggregation, MeasureTag } from '../contract/measures-api';
import { formatShare } from '../contract/wording';
import { graphsRunBy } from '../model/leaves';
import type { Model, OperationId, ValueId } from '../model/model';
import { Bound, boundOf, formatFigure, isUnknown, type Figures } from './bounds';

interface Described {
  readonly title: string;
  /** The assumptions or omissions behind the measure. */
  readonly note?: string;
}

/** An operation's amount includes those of the graphs that it runs, so a group's is a plain sum. */
export interface Amounts extends Described, Partial<Aggregation>, Partial<Figures> {
  readonly kind: 'amounts';
  /** NaN for an operation that has none, unless it is among `nans`. */
  readonly byLeaf: Float64Array;
  /** The operations for which NaN is what was measured. */
  readonly nans?: ReadonlySet<OperationId>;
  /** The amounts of operations themselves, apart from the graphs that they run. */
  readonly own?: ReadonlyMap<OperationId, number>;
  /** The whole model's. */
  readonly total: number;
  readonly totalBound?: number;
  /** False where a part's share of the total would mean nothing. */
  readonly hasShares?: boolean;
  /** The amounts span magnitudes, as sums do, although the worst of them counts. */
  readonly isLogarithmic?: boolean;
  readonly format: (amount: number) => string;
}

export interface Categories extends Described {
  readonly kind: 'categories';
  readonly names: readonly string[];
  /** An index into `names`, or -1. */
  readonly byLeaf: Int32Array;
  /** There are two: what is in order, and then what calls for attention. */
  readonly isVerdict?: boolean;
  /** The names are those of devices, and start with `CPU_CATEGORIES`. */
  readonly isDevices?: boolean;
  /** A sign for each category of change, by which a box counts the changes that it holds. */
  readonly signs?: readonly string[];
  /** The categories of some inputs. */
  readonly byValue?: ReadonlyMap<ValueId, number>;
  /** Operations whose boxes show a category for the sake of something that is hidden in them. */
  readonly implied?: { readonly category: number; readonly operations: ReadonlySet<OperationId> };
}

export type Measure = Amounts | Categories;

/** The CPU is where work falls back to. The second is for groups, and no operation has it. */
export const CPU_CATEGORIES = ['CPU', 'partly CPU'];

/** The set of colours that categories have. */
export function schemeOf({ signs, isVerdict, isDevices }: Categories): MeasureTag['scheme'] {
  if (signs) return 'changes';
  return isVerdict ? 'verdict' : isDevices ? 'devices' : 'categories';
}

/** The category that calls for attention, if there is one: what is not in order, or the CPU. */
export function alertOf({ isVerdict, isDevices }: Categories): number | undefined {
  return isVerdict ? 1 : isDevices ? 0 : undefined;
}

/** Orders amounts from good to bad. NaN is the worst, then an overflow; an infinite SNR is good. */
export function severityOf({ worst }: Partial<Aggregation>, amount: number): number {
  if (Number.isNaN(amount)) return Infinity;
  if (worst === 'low') return Math.min(Math.max(-amount, -Number.MAX_VALUE), Number.MAX_VALUE);
  return Number.isFinite(amount) ? amount : Number.MAX_VALUE;
}

export function aggregate(aggregation: Partial<Aggregation>, a: number, b: number): number {
  if (aggregation.combine !== 'worst') return a + b;
  return severityOf(aggregation, b) > severityOf(aggregation, a) ? b : a;
}

/** The combined amount of operations; undefined for a known 0, or no amount to take the worst of. */
export function amountOf(measure: Amounts, ids: readonly OperationId[]): number | undefined {
  const { byLeaf, nans, combine } = measure;
  if (nans?.size && ids.some((id) => nans.has(id))) return NaN;
  let amount: number | undefined;
  for (const id of ids) {
    const own = byLeaf[id];
    if (!Number.isNaN(own)) amount = amount === undefined ? own : aggregate(measure, amount, own);
  }
  const isNothing =
    amount === 0 && combine !== 'worst' && !isUnknown({ amount, bound: boundOf(measure, ids) });
  return isNothing ? undefined : amount;
}

/** The amount of these operations, marked if it is only a bound. */
export function formatAmount(
  measure: Amounts,
  amount: number,
  ids: readonly OperationId[],
): string {
  return formatFigure({ amount, bound: boundOf(measure, ids) }, measure.format);
}

export function formatTotal({ total, totalBound = Bound.exact, format }: Amounts): string {
  return formatFigure({ amount: total, bound: totalBound }, format);
}

/** Whether a part's share of the total means anything. It does not if the total is only a bound. */
export function hasShares({ hasShares = true, combine, total, totalBound }: Amounts): boolean {
  return hasShares && !totalBound && combine !== 'worst' && Number.isFinite(total);
}

/** Whether a measure says something of an operation itself, and not only of the graphs that it runs. */
export function hasOwnFigure(measure: Measure, id: OperationId): boolean {
  return measure.kind === 'amounts' ? (measure.own?.has(id) ?? false) : measure.byLeaf[id] >= 0;
}

/** A measure for a list with the operations of subgraphs, which owners must not count again. */
export function withoutSubgraphs(measure: Measure, { columns, operations }: Model): Measure {
  if (measure.kind !== 'amounts' || columns.subgraphs.isEmpty) return measure;
  const byLeaf = measure.byLeaf.map((amount, id) =>
    operations[id].subgraphs.length === 0 ? amount : (measure.own?.get(id) ?? NaN),
  );
  const nans = [...(measure.nans ?? [])].filter((id) => Number.isNaN(measure.own?.get(id) ?? 0));
  return { ...measure, byLeaf, nans: new Set(nans) };
}

/** An amount with its share of the total, where it has one that is worth saying. */
export function describeAmount(
  measure: Amounts,
  amount: number,
  ids: readonly OperationId[],
): string {
  const { total } = measure;
  const text = formatAmount(measure, amount, ids);
  const isTelling = hasShares(measure) && amount >= total / 1000 && amount <= total;
  return isTelling ? `${text} · ${formatShare(amount, total)}` : text;
}

/** How many of these operations, and of those that they run, are in each category; the most first. */
export function categoriesOf(
  { byLeaf }: Categories,
  ids: readonly OperationId[],
  model: Model,
): [category: number, count: number][] {
  const counts = new Map<number, number>();
  const reached = new Set(ids);
  for (const id of reached) {
    const category = byLeaf[id];
    if (category >= 0) counts.set(category, (counts.get(category) ?? 0) + 1);
    for (const graph of graphsRunBy(model, id)) {
      for (const inner of model.graphs[graph].operations) reached.add(inner);
    }
  }
  return [...counts].sort(([, a], [, b]) => b - a);
}
