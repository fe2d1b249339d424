import type { Command } from 'commander';
import { costOf, type Cost } from '../analysis/cost/cost';
import {
  counted,
  formatBytes,
  formatCompact,
  formatCount,
  formatShare,
  printable,
} from '../contract/wording';
import type { Document } from '../document/document';
import { elementFor } from '../model/holders';
import { innerGraphs } from '../model/model';
import { assumptionsFrom, withAssumptionOptions, type AssumptionOptions } from './assumptions';
import {
  emit,
  modelCommand,
  openModel,
  toCount,
  toJson,
  withProgress,
  type OutputOptions,
} from './command';
import { formatTable } from './table';

interface CostOptions extends OutputOptions, AssumptionOptions {
  readonly top?: number;
}

interface Row {
  readonly path: string;
  readonly operator: string;
  readonly macs: number;
  readonly parameters: number;
  readonly weightBytes: number;
  readonly activationBytes: number;
}

export function costCommand(): Command {
  const command = modelCommand(
    'cost',
    'Count parameters, weight bytes, multiply-accumulates (MACs) and activation bytes.',
    'netloupe cost model.onnx --dim batch=8 --top 10',
  ).option('--top <count>', 'also list this many of the costliest operations', toCount);
  return withAssumptionOptions(command).action(printCost);
}

async function printCost(file: string, options: CostOptions): Promise<void> {
  const document = await openModel(file);
  const { model, paths } = document;
  const cost = withProgress('counting', costOf(model, assumptionsFrom(options, model)));
  const top = options.top === undefined ? undefined : costliest(document, cost, options.top);
  emit(options.json ? asJson(cost, top) : asText(cost, top), options);

  const conflict = cost.conflicts.find(({ isWithStoredType }) => !isWithStoredType);
  if (!conflict) return;
  const path = paths.textOf({ kind: 'operation', id: conflict.operation });
  console.error(printable(`warning: these sizes do not fit at ${path}: ${conflict.message}`));
}

/** By MACs, and then by parameters. Those that only hold others would count them twice. */
function costliest({ model, paths }: Document, { amounts }: Cost, count: number): Row[] {
  const { macs, parameters, weightBytes, activationBytes } = amounts;
  return model.operations
    .filter((each) => innerGraphs(each).length === 0 && macs[each.id] + parameters[each.id] > 0)
    .sort((a, b) => macs[b.id] - macs[a.id] || parameters[b.id] - parameters[a.id])
    .slice(0, count)
    .map(({ id, operator }) => ({
      path: paths.textOf(elementFor(model.operations[id])),
      operator: operator.name,
      macs: macs[id],
      parameters: parameters[id],
      weightBytes: weightBytes[id],
      activationBytes: activationBytes[id],
    }));
}

function asJson(cost: Cost, top: readonly Row[] | undefined): string {
  const { totals, unsized, assumed, hasControlFlow } = cost;
  const macsByOperator = Object.fromEntries(cost.macsByOperator);
  const unknown = cost.isRunnable ? {} : { macs: null, activationBytes: null };
  return toJson({ ...totals, ...unknown, macsByOperator, unsized, assumed, hasControlFlow, top });
}

function asText(cost: Cost, top: readonly Row[] | undefined): string {
  const { parameters, weightBytes, macs, activationBytes } = cost.totals;
  const totals = [
    ['Parameters', formatCompact(parameters), formatCount(parameters)],
    ['Weight bytes', formatBytes(weightBytes), formatCount(weightBytes)],
  ];
  const ofRun = [
    ['MACs', formatCompact(macs), formatCount(macs)],
    ['Activation bytes', formatBytes(activationBytes), formatCount(activationBytes)],
  ];
  const byOperator = [...cost.macsByOperator].map(([operator, part]) => [
    operator,
    formatCompact(part),
    formatShare(part, macs),
  ]);
  const operations = (top ?? []).map((row) => [
    row.operator,
    formatCompact(row.macs),
    formatCompact(row.parameters),
    formatBytes(row.activationBytes),
    row.path,
  ]);
  const weights = (top ?? []).map((row) => [
    formatCompact(row.parameters),
    formatBytes(row.weightBytes),
    row.path,
  ]);
  const headed = (head: string[], rows: string[][]): string =>
    rows.length > 0 ? formatTable([head, ...rows]) : '';
  const sections = [
    formatTable(cost.isRunnable ? [...totals, ...ofRun] : totals),
    headed(['Operator', 'MACs', 'Share'], byOperator),
    cost.isRunnable
      ? headed(['Operator', 'MACs', 'Parameters', 'Activations', 'Path'], operations)
      : headed(['Parameters', 'Bytes', 'Path'], weights),
    formatTable(caveats(cost).map((caveat) => [caveat])),
  ];
  return sections.filter(Boolean).join('\n');
}

function caveats({ assumed, totals, unsized, hasControlFlow, isRunnable }: Cost): string[] {
  return [
    !isRunnable && 'The file holds no graph, so MACs and activations are not known.',
    assumed.length > 0 && `Taken as 1: ${assumed.join(', ')}. Set sizes with --dim or --input.`,
    totals.unestimated > 0 &&
      `The MACs leave out ${counted(totals.unestimated, 'operation')} that could not be estimated.`,
    unsized > 0 && `The activation bytes leave out ${counted(unsized, 'result')} of unknown size.`,
    hasControlFlow && 'Of branches the costliest counts, and of a loop one round.',
  ].filter((caveat) => caveat !== false);
}
