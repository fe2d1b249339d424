import {
  Bound,
  boundName,
  formatFigure,
  isUnknown,
  sumOf,
  type Figure,
} from '../../analysis/bounds';
import { caveatsOf, totalOf, type Cost, type Measure } from '../../analysis/cost/cost';
import { COST_MEASURES } from '../../contract/measures-api';
import type { ReportFormat, Report } from '../../contract/reports-api';
import { formatBytes, formatCompact, formatCount, formatShare } from '../../contract/wording';
import { toJson, formatTable } from '../../export/text';
import { graphsRunBy, leafElement, operatorNameOf } from '../../model/leaves';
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
  const { totals, unsized, assumed, hasBranches, hasUncountedLoops } = cost;
  const byOperator = [...cost.macsByOperator].map(
    ([operator, { amount }]) => [operator, amount] as const,
  );
  return toJson({
    ...figuresAsJson(byMeasure((measure) => totalOf(cost, measure))),
    unestimated: totals.unestimated,
    macsByOperator: Object.fromEntries(byOperator),
    unsized,
    assumed,
    hasControlFlow: hasBranches || hasUncountedLoops,
    top: top?.map(({ figures, ...row }) => ({ ...row, ...figuresAsJson(figures) })),
  });
}

function asText(cost: Cost, top: readonly Row[] = []): string {
  const { assumed, isRunnable } = cost;
  const totalRow = (title: string, measure: Measure, format: typeof formatCount): string[] => {
    const total = totalOf(cost, measure);
    return [
      title,
      formatFigure(total, format),
      isUnknown(total) ? '' : formatFigure(total, formatCount),
    ];
  };
  const totals = [
    totalRow('Parameters', 'parameters', formatCompact),
    totalRow('Weight bytes', 'weightBytes', formatBytes),
  ];
  const ofRun = [
    totalRow('MACs', 'macs', formatCompact),
    totalRow('Activation bytes', 'activationBytes', formatBytes),
  ];
  const hasShares = cost.bounds.macs === Bound.exact;
  const byOperator = [...cost.macsByOperator].map(([operator, macs]) => [
    operator,
    formatFigure(macs, formatCompact),
    hasShares ? formatShare(macs.amount, cost.totals.macs) : '',
  ]);
  const operations = top.map(({ operator, figures, path }) => [
    operator,
    formatFigure(figures.macs, formatCompact),
    formatFigure(figures.parameters, formatCompact),
    formatFigure(figures.activationBytes, formatBytes),
    path,
  ]);
  const weights = top.map(({ figures, path }) => [
    formatFigure(figures.parameters, formatCompact),
    formatFigure(figures.weightBytes, formatBytes),
    path,
  ]);
  const notes = [
    ...(assumed.length > 0
      ? [`Taken as 1: ${assumed.join(', ')}. Set sizes with --dim or --input.`]
      : []),
    ...caveatsOf(cost),
  ];
  const headed = (head: string[], rows: string[][]): string =>
    rows.length > 0 ? formatTable([head, ...rows]) : '';
  const sections = [
    formatTable(isRunnable ? [...totals, ...ofRun] : totals),
    headed(['Operator', 'MACs', hasShares ? 'Share' : ''], byOperator),
    isRunnable
      ? headed(['Operator', 'MACs', 'Parameters', 'Activations', 'Path'], operations)
      : headed(['Parameters', 'Bytes', 'Path'], weights),
    formatTable(notes.map((note) => [note])),
  ];
  return sections.filter(Boolean).join('\n');
}
