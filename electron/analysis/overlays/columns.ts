// From what a file says of single operations to measures.
import { graphsRunBy, leafCount } from '../../model/leaves';
import { NONE, type GraphId, type Model, type OperationId } from '../../model/model';
import { aggregate, severityOf, type Amounts, type Categories, type Measure } from '../measure';
import type { Figure, Overlay, Unmatched } from './result';

type AmountsStyle = Omit<Amounts, 'kind' | 'byOperation' | 'nans' | 'own' | 'total'>;

const MOST_LABELS = 4;

/** A number for some of the operations. Several for one operation are combined as a group's are. */
export class AmountColumn {
  readonly own = new Map<OperationId, number>();
  private total: number | undefined;

  constructor(readonly style: AmountsStyle) {}

  /** An amount of `NONE` counts towards the total only. */
  add(id: OperationId, amount: number): void {
    this.total = this.join(this.total, amount);
    if (id !== NONE) this.own.set(id, this.join(this.own.get(id), amount) ?? amount);
  }

  shareOf(amount: number): number | null {
    const { total, style } = this;
    return total && Number.isFinite(total) && style.combine !== 'worst' ? amount / total : null;
  }

  toMeasure(model: Model): Amounts {
    const byGraph = new Map<GraphId, number | undefined>();
    const ofOperation = (id: OperationId): number | undefined =>
      graphsRunBy(model, id).reduce(
        (amount, graph) => this.join(amount, ofGraph(graph)),
        this.own.get(id),
      );
    const ofGraph = (graph: GraphId): number | undefined => {
      if (byGraph.has(graph)) return byGraph.get(graph);
      // A function may call itself.
      byGraph.set(graph, undefined);
      let amount: number | undefined;
      for (const id of model.graphs[graph].operations) amount = this.join(amount, ofOperation(id));
      byGraph.set(graph, amount);
      return amount;
    };
    const amounts = Array.from({ length: leafCount(model) }, (_, id) => ofOperation(id));
    return {
      kind: 'amounts',
      ...this.style,
      byOperation: Float64Array.from(amounts, (amount) => amount ?? NaN),
      nans: new Set([...amounts.keys()].filter((id) => Number.isNaN(amounts[id]))),
      own: this.own,
      total: this.total ?? 0,
    };
  }

  private join(a: number | undefined, b: number | undefined): number | undefined {
    return a === undefined || b === undefined ? (a ?? b) : aggregate(this.style, a, b);
  }
}

/** A label for some of the operations. One that is given several bears them all. */
export class LabelColumn {
  readonly own = new Map<OperationId, string>();
  private readonly given = new Map<OperationId, Set<string>>();

  constructor(readonly style: Pick<Categories, 'title' | 'note'>) {}

  add(id: OperationId, label: string): void {
    if (id === NONE || label === '') return;
    const labels = (this.given.get(id) ?? new Set<string>()).add(label);
    this.given.set(id, labels);
    this.own.set(id, labels.size > MOST_LABELS ? 'several' : [...labels].sort().join(' + '));
  }

  toMeasure(model: Model): Categories {
    const names = [...new Set(this.own.values())].sort();
    const indexes = new Map(names.map((name, index) => [name, index]));
    const byOperation = new Int32Array(leafCount(model)).fill(NONE);
    for (const [id, label] of this.own) byOperation[id] = indexes.get(label) ?? NONE;
    return { kind: 'categories', ...this.style, names, byOperation };
  }
}

export type Column = AmountColumn | LabelColumn;

export function measuresOf(
  columns: readonly Column[],
  model: Model,
  mostUsefulFirst = columns,
): Pick<Overlay, 'measures' | 'order' | 'figures'> {
  const figures = new Map<OperationId, Figure[]>();
  for (const id of new Set(columns.flatMap(({ own }) => [...own.keys()]))) {
    figures.set(
      id,
      columns.map(({ own }) => own.get(id)),
    );
  }
  return {
    measures: columns.map((column): Measure => column.toMeasure(model)),
    order: mostUsefulFirst.map((column) => columns.indexOf(column)),
    figures,
  };
}

/** With their shares of the column that ranks them, the worst first. */
export function ranked(unmatched: readonly Omit<Unmatched, 'share'>[], by: Column): Unmatched[] {
  if (by instanceof LabelColumn) return unmatched.map((each) => ({ ...each, share: null }));
  const rank = ({ amount }: Unmatched): number =>
    amount === null ? -Infinity : severityOf(by.style, amount);
  return unmatched
    .map((each) => ({ ...each, share: each.amount === null ? null : by.shareOf(each.amount) }))
    .sort((a, b) => rank(b) - rank(a) || 0);
}
