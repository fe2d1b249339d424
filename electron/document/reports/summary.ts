import { describeArchitecture } from '../../analysis/architecture';
import { formatFigure } from '../../analysis/bounds';
import { parametersOf } from '../../analysis/cost/parameters';
import { countOperators, type Counts } from '../../analysis/operator-counts';
import { foldStates, heldType, statesOf } from '../../analysis/states';
import type { ReportFormat, Report } from '../../contract/reports-api';
import { versionOf } from '../../contract/targets';
import { formatBytes, formatCount, listFirst, printable } from '../../contract/wording';
import { toJson, formatTable } from '../../export/text';
import { entryPointsOf, type EntryPoint } from '../../model/entry-points';
import type { Declaration, Model, PropertyGroup, Value } from '../../model/model';
import { formatType } from '../../model/value-type';
import type { Analyses } from '../analyses';
import { typedName } from '../outputs/listing';

/** Grouping a larger graph would take longer than all the rest of a summary. */
const MAX_GROUPED = 100_000;
const MAX_INPUTS_IN_ROW = 4;

export function summaryReport(
  analyses: Analyses,
  format: ReportFormat,
  withMetadata: boolean,
): Report {
  if (format !== 'json') return { text: asText(analyses, withMetadata) };
  const metadata = withMetadata ? metadataOf(analyses.model) : undefined;
  return { text: toJson({ ...asData(analyses), metadata }) };
}

function architectureOf({ model, hierarchy }: Analyses): string | undefined {
  const { length } = model.graphs[model.mainGraph].operations;
  return length <= MAX_GROUPED ? describeArchitecture(hierarchy) : undefined;
}

function asData(analyses: Analyses): object {
  const { model, file } = analyses;
  const { own, delegated } = countOperators(model);
  const { inputs, outputs } = model;
  const ios = model.deployment && versionOf('iOS', model.deployment.generation);
  const typed = ({ name, type }: Declaration): object => typedName(name, type);
  return {
    format: model.format,
    architecture: architectureOf(analyses) ?? null,
    bytes: file.size,
    minimumIos: model.deployment && (ios ? Number(ios) : null),
    ...tally(own),
    tensors: model.isWeightsOnly ? model.values.length : undefined,
    delegated: delegated.operations > 0 ? tally(delegated) : undefined,
    inputs: inputs.map(typed),
    outputs: outputs.map(typed),
    functions: namedEntryPoints(model).map(({ name }) => name),
    states: statesIn(model).map((state) => typedName(state.name, heldType(state))),
    flexibleShapes: [...inputs, ...outputs].flatMap(({ name, flexibleShapes }) =>
      flexibleShapes ? { name, ...flexibleShapes } : [],
    ),
    warnings: model.warnings.map(({ message }) => message),
  };
}

function metadataOf({ properties: groups, lists = [] }: Model): object[] {
  return groups.flatMap(({ title, properties }) =>
    properties.map(({ name, value, list }) => ({
      group: title,
      name,
      value: list ? lists[list.id].read() : value,
    })),
  );
}

function tally({ operations, operators }: Counts): object {
  const counts = operators.map(({ name, count }) => [name, count] as const);
  return { operations, operators: Object.fromEntries(counts) };
}

function asText(analyses: Analyses, metadata: boolean): string {
  const { model, file } = analyses;
  const { formatLabel, inputs, outputs } = model;
  const { own, delegated } = countOperators(model);
  const counts = ({ operators }: Counts): string[][] =>
    operators.map(({ name, count }) => [name, formatCount(count)]);
  const typed = (value: Declaration): string[] => [
    value.name,
    formatType(value.type),
    describeFlexibility(value),
  ];
  const section = (title: string, rows: string[][]): string =>
    rows.length > 0 ? `\n${title}\n${formatTable(rows, '  ')}` : '';
  const [first, ...further] = model.properties;
  const rowsOf = (group?: PropertyGroup): string[][] =>
    group?.properties.map(({ name, value, list }) => [
      name,
      list ? `${value}: ${list.start}` : value,
    ]) ?? [];
  const facts = [
    ['Format', formatLabel],
    ['Size', formatBytes(file.size)],
    model.isWeightsOnly
      ? ['Tensors', formatCount(model.values.length)]
      : ['Operations', formatCount(own.operations)],
    ['Parameters', formatFigure(parametersOf(model).total, formatCount)],
    ...(delegated.operations > 0 ? [['In delegates', formatCount(delegated.operations)]] : []),
    ...rowsOf(first),
  ];
  const architecture = architectureOf(analyses);
  return [
    `${printable(file.name)}\n`,
    architecture ? `  ${architecture}\n\n` : '',
    formatTable(facts, '  '),
    section('Inputs', inputs.map(typed)),
    section('Outputs', outputs.map(typed)),
    section('States', stateRows(model)),
    section('Functions', functionRows(model)),
    section('Operators', counts(own)),
    section('Operators in delegates', counts(delegated)),
    ...(metadata ? further.map((group) => section(printable(group.title), rowsOf(group))) : []),
  ].join('');
}

function describeFlexibility({ flexibleShapes }: Declaration): string {
  if (!flexibleShapes) return '';
  const { allowed, default: usual } = flexibleShapes;
  return usual ? `allowed: ${allowed}; default: ${usual}` : `allowed: ${allowed}`;
}

function statesIn(model: Model): Value[] {
  return statesOf(model, model.graphs[model.mainGraph]);
}

function stateRows(model: Model): string[][] {
  const states = statesIn(model);
  const folded = foldStates(states);
  if (folded) return [[folded.count, folded.type, folded.size]];
  return states.map((state) => [state.name, formatType(heldType(state))]);
}

/** None for a format whose one graph is not called by name. */
function namedEntryPoints(model: Model): EntryPoint[] {
  return model.graphs[model.mainGraph].entryName ? entryPointsOf(model) : [];
}

/** A lone function's inputs are the model's, which are listed already. */
function functionRows(model: Model): string[][] {
  const functions = namedEntryPoints(model);
  if (functions.length < 2) return [];
  return functions.map(({ name, inputs }) => {
    const passed = inputs.filter(({ type }) => type?.kind !== 'state');
    const typed = passed.map((input) => `${input.name}: ${formatType(input.type, 'short')}`);
    return [name, listFirst(typed, MAX_INPUTS_IN_ROW)];
  });
}
