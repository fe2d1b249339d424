import { Bound, boundName, formatFigure, isUnknown, sumOf } from '../../analysis/bounds';
import type { Figure } from '../../analysis/bounds';
import { caveatsOf, totalOf, type Cost, type Measure } from '../../analysis/cost/cost';
import { COST_MEASURES } from '../../contract/measures-api';
import type { ReportFormat, Report } from '../../contract/reports-api';
import { formatCompact, formatCount, formatShare } from '../../contract/wording';
import { formatList, toJson, formatTable } from '../../export/text';
import { graphsRunBy, leafElement, operatorNameOf } from '../../model/leaves';
import { COLUMNS, describeTotal, measuresOf } from '../measures/cost';
import type { Paths } from '../paths';

interface Row {
  readonly path: string;
  readonly operator: string;
  readonly figures: Readonly<Record<Measure, Figure>>;
}

export function fullCostReport(
  paths: Paths,
  cost: Cost,
  format: ReportFormat,
  count?: number,
): Report {
  const top = count === undefined ? undefined : costliest(paths, cost, count);
  const text = format === 'json' ? asJson(cost, top) : asText(cost, top);
  const conflict = cost.conflicts.find(({ isWithStoredType }) => !isWithStoredType);
  if (!conflict) return { text };
  const path = paths.textOf({ kind: 'operation', id: conflict.operation });
  return { text, messages: [`warning: these sizes do not fit at ${path}: ${conflict.message}`] };
}

/** Ranks operations by MACs, then parameters. Those that only hold others would count twice. */
function costliest(paths: Paths, { figures }: Cost, count: number): Row[] {
  const { model } = paths.hierarchy;
  const [macs, parameters] = [figures.macs.byLeaf, figures.parameters.byLeaf];
  return [...parameters.keys()]
    .filter((id) => graphsRunBy(model, id).length === 0 && macs[id] + parameters[id] > 0)
    .sort((a, b) => macs[b] - macs[a] || parameters[b] - parameters[a])
    .slice(0, count)
    .map((id) => ({
      path: paths.textOf(leafElement(model, id)),
      operator: operatorNameOf(model, id),
      figures: byMeasure((measure) => sumOf(figures[measure], [id])),
    }));
}

function byMeasure<Item>(itemOf: (measure: Measure) => Item): Record<Measure, Item> {
  const entries = COST_MEASURES.map((measure) => [measure, itemOf(measure)]);
  return Object.fromEntries(entries) as Record<Measure, Item>;
}

function figuresAsJson(figures: Row['figures']): object {
  return {
    ...byMeasure((measure) => (isUnknown(figures[measure]) ? null : figures[measure].amount)),
    bounds: byMeasure((measure) => boundName(figures[measure])),
  };
}

function asJson(cost: Cost, top: readonly Row[] | undefined): string {
  const { totals, unsized, assumed, fitted, hasBranches, hasUncountedLoops } = cost;
  const byOperator = [...cost.macsByOperator].map(
    ([operator, { amount }]) => [operator, amount] as const,
  );
  return toJson({
    ...figuresAsJson(byMeasure((measure) => totalOf(cost, measure))),
    unestimated: totals.unestimated,
    macsByOperator: Object.fromEntries(byOperator),
    unsized,
    assumed,
    fitted,
    hasControlFlow: hasBranches || hasUncountedLoops,
    top: top?.map(({ figures, ...row }) => ({ ...row, ...figuresAsJson(figures) })),
  });
}

function describeChoices({ assumed, fitted }: Cost): string[] {
  const others = Object.entries(fitted).map(([name, size]) => `${name} = ${size}`);
  const sentences = [
    ...(assumed.length > 0 ? [`Taken as 1: ${assumed.join(', ')}.`] : []),
    ...(others.length > 0 ? [`To fit the model: ${others.join(', ')}.`] : []),
  ];
  return sentences.length > 0 ? [`${sentences.join(' ')} Set sizes with --dim or --input.`] : [];
}

function asText(cost: Cost, top: readonly Row[] = []): string {
  const { isRunnable } = cost;
  const totals = measuresOf(cost).map((id) => {
    const total = totalOf(cost, id);
    const inFull = isUnknown(total) ? '' : formatFigure(total, formatCount);
    return [COLUMNS[id].title, describeTotal(cost, id), inFull];
  });
  const hasShares = cost.bounds.macs === Bound.exact;
  const operatorRow = ([operator, macs]: [string, Figure]): string[] => [
    operator,
    formatFigure(macs, formatCompact),
    hasShares ? formatShare(macs.amount, cost.totals.macs) : '',
  ];
  const cells = ({ figures }: Row, ...ids: Measure[]): string[] =>
    ids.map((id) => formatFigure(figures[id], COLUMNS[id].format));
  const notes = [...describeChoices(cost), ...caveatsOf(cost)];
  const sections = [
    formatTable(totals),
    formatList(
      ['Operator', 'MACs', hasShares ? 'Share' : ''],
      [...cost.macsByOperator],
      operatorRow,
    ),
    isRunnable
      ? formatList(['Operator', 'MACs', 'Parameters', 'Activations', 'Path'], top, (row) => [
          row.operator,
          ...cells(row, 'macs', 'parameters', 'activationBytes'),
          row.path,
        ])
      : formatList(['Parameters', 'Bytes', 'Path'], top, (row) => [
          ...cells(row, 'parameters', 'weightBytes'),
          row.path,
        ]),
    formatTable(notes.map((note) => [note])),
  ];
  return sections.filter(Boolean).join('\n');
}
