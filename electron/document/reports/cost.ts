import { sharesByBlock } from '../../analysis/block-shares';
import { Bound, boundName, formatFigure, isUnknown, sumOf } from '../../analysis/bounds';
import type { Figure } from '../../analysis/bounds';
import { caveatsOf, totalOf, type Cost, type Measure } from '../../analysis/cost/cost';
import { titleOfKind, type BlockKind } from '../../contract/block-kind';
import { COST_MEASURES } from '../../contract/measures-api';
import type { ReportFormat, Report } from '../../contract/reports-api';
import {
  formatBytes,
  formatCompact,
  formatParameters,
  formatCount,
  formatShare,
} from '../../contract/wording';
import { formatList, toJson, formatTable } from '../../export/text';
import { atFunction } from '../../model/entry-points';
import { graphsRunBy, leafElement, operatorNameOf } from '../../model/leaves';
import { COLUMNS, measuresOf } from '../measures/cost';
import { cacheFigures } from '../measures/memory';
import type { Paths } from '../paths';

interface Row {
  readonly path: string;
  readonly operator: string;
  readonly figures: Readonly<Record<Measure, Figure>>;
}

interface BlockRow {
  readonly kind: BlockKind | null;
  readonly blocks: number;
  readonly figures: Row['figures'];
}

interface Peak {
  readonly path: string;
  readonly operator: string;
  readonly values: readonly { readonly name: string; readonly bytes: number | null }[];
}

const MAX_LIVE_VALUES = 5;

export function fullCostReport(
  paths: Paths,
  cost: Cost,
  format: ReportFormat,
  count?: number,
): Report {
  const top = count === undefined ? undefined : costliest(paths, cost, count);
  const text = format === 'json' ? asJson(paths, cost, top) : asText(paths, cost, top);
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

/** The kinds of block in the graph that runs, the costliest first. None if it has no blocks. */
function byBlock({ hierarchy }: Paths, { figures, functions }: Cost): BlockRow[] {
  const id = atFunction(hierarchy.model, functions?.current).mainGraph;
  const rows = sharesByBlock(hierarchy, { kind: 'graph', id }).map(({ kind, blocks, ids }) => ({
    kind,
    blocks,
    figures: byMeasure((measure) => sumOf(figures[measure], ids)),
  }));
  return rows.length > 1 ? rows.sort((a, b) => b.figures.macs.amount - a.figures.macs.amount) : [];
}

function byMeasure<Item>(itemOf: (measure: Measure) => Item): Record<Measure, Item> {
  const entries = COST_MEASURES.map((measure) => [measure, itemOf(measure)]);
  return Object.fromEntries(entries) as Record<Measure, Item>;
}

function figuresAsJson(figures: Readonly<Record<string, Figure>>): object {
  const mapped = (convert: (figure: Figure) => unknown): object =>
    Object.fromEntries(Object.entries(figures).map(([key, figure]) => [key, convert(figure)]));
  return { ...mapped(amountOrNull), bounds: mapped(boundName) };
}

function amountOrNull(figure: Figure | undefined): number | null {
  return !figure || isUnknown(figure) ? null : figure.amount;
}

/** The operation at which most bytes are alive, and the largest values there. */
function peakOf(paths: Paths, { memory }: Cost): Peak | null {
  if (memory.peakStep < 0 || isUnknown(memory.peak)) return null;
  const { operations, values } = paths.hierarchy.model;
  const id = memory.lifetimes.steps[memory.peakStep];
  const largest = memory.aliveAt(memory.peakStep).slice(0, MAX_LIVE_VALUES);
  return {
    path: paths.textOf({ kind: 'operation', id }),
    operator: operations[id].operator.name,
    values: largest.map((each) => ({ name: values[each.value].name, bytes: amountOrNull(each) })),
  };
}

function asJson(paths: Paths, cost: Cost, top: readonly Row[] | undefined): string {
  const { values } = paths.hierarchy.model;
  const { memory, cache, functions } = cost;
  const { totals, unsized, assumed, fitted, hasBranches, hasUncountedLoops } = cost;
  const byOperator = [...cost.macsByOperator].map(
    ([operator, { amount }]) => [operator, amount] as const,
  );
  return toJson({
    function: functions?.current,
    ...figuresAsJson({
      ...byMeasure((measure) => totalOf(cost, measure)),
      peakActivationBytes: memory.peak,
      cacheBytes: cache.total,
    }),
    cacheBytesPerToken: amountOrNull(cache.perToken),
    peak: peakOf(paths, cost),
    weightsByFunction: functions?.weights.map(({ weights, ...set }) => ({
      ...set,
      weights: weights.map((id) => values[id].name),
    })),
    unestimated: totals.unestimated,
    macsByOperator: Object.fromEntries(byOperator),
    byBlock: byBlock(paths, cost).map(({ figures, ...row }) => ({
      ...row,
      ...figuresAsJson(figures),
    })),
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

function asText(paths: Paths, cost: Cost, top: readonly Row[] = []): string {
  const { isRunnable, memory, cache, functions } = cost;
  const totalRow = (title: string, total: Figure, format = formatBytes): string[] => [
    title,
    formatFigure(total, format),
    isUnknown(total) ? '' : formatFigure(total, formatCount),
  ];
  const totals = [
    ...measuresOf(cost).map((id) =>
      totalRow(COLUMNS[id].title, totalOf(cost, id), COLUMNS[id].format),
    ),
    ...(isRunnable ? [totalRow('Peak activations', memory.peak)] : []),
    ...cacheFigures(cache).map(([title, figure]) => totalRow(title, figure)),
  ];
  const peak = peakOf(paths, cost);
  const hasShares = cost.bounds.macs === Bound.exact;
  const operatorRow = ([operator, macs]: [string, Figure]): string[] => [
    operator,
    formatFigure(macs, formatCompact),
    hasShares ? formatShare(macs.amount, cost.totals.macs) : '',
  ];
  const cells = ({ figures }: Row | BlockRow, ...ids: Measure[]): string[] =>
    ids.map((id) => formatFigure(figures[id], COLUMNS[id].format));
  const notes = [
    ...(peak ? [`The peak is at ${peak.operator} ${peak.path}.`] : []),
    ...(functions
      ? [`The run is that of “${functions.current}”. Choose one with --function.`]
      : []),
    ...describeChoices(cost),
    ...caveatsOf(cost),
  ];
  const sections = [
    formatTable(totals),
    formatList(
      ['Operator', 'MACs', hasShares ? 'Share' : ''],
      [...cost.macsByOperator],
      operatorRow,
    ),
    formatList(
      ['Block', 'Count', 'Parameters', 'MACs', hasShares ? 'Share' : ''],
      byBlock(paths, cost),
      (row) => [
        row.kind ? titleOfKind(row.kind) : 'Outside blocks',
        row.kind ? formatCount(row.blocks) : '',
        ...cells(row, 'parameters', 'macs'),
        hasShares ? formatShare(row.figures.macs.amount, cost.totals.macs) : '',
      ],
    ),
    formatList(['Weights', 'Parameters', 'Bytes', 'Read by'], functions?.weights ?? [], (set) => [
      formatCount(set.weights.length),
      formatParameters(set.parameters),
      formatBytes(set.weightBytes),
      set.functions.join(', '),
    ]),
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
