// What `netloupe run` prints.
import { infinitiesIn } from '../../analysis/run/summary';
import type { Report, ReportFormat } from '../../contract/reports-api';
import { noteOnCeiling, type RunValueRow } from '../../contract/run-api';
import { printable } from '../../contract/wording';
import { csvTable } from '../../export/csv';
import { formatList, toJson } from '../../export/text';
import { NONE, type OperationId } from '../../model/model';
import type { Paths } from '../paths';
import type { Run } from './perform';
import { ValueTable, dropRows, inputRows } from './tables';
import {
  describeDivergence,
  describeFailure,
  describeNonFinite,
  notesOnCoverage,
  notesOnInputs,
  summaryOf,
} from './wording';

const VALUE_COLUMNS = [
  'name',
  'operator',
  'type',
  'min',
  'max',
  'mean',
  'nonFinite',
  'snr',
] as const;
const ALL = { start: 0, count: Infinity };

export function runReport(run: Run, paths: Paths, format: ReportFormat, top: number): Report {
  const { trace, nonFinite, comparison } = run;
  const failures = [trace.failure, comparison?.reference.failure];
  const hasFindings = [...failures, nonFinite, comparison?.divergence].some(Boolean);
  if (format === 'text') return { text: asText(run, top), hasFindings };
  if (format === 'csv') return { text: asCsv(run, paths), hasFindings, messages: findingsOf(run) };
  const messages = trace.failure ? [describeFailure(trace.model, trace.failure)] : [];
  return { text: toJson(asJson(run, paths)), hasFindings, messages };
}

function findingsOf(run: Run): string[] {
  const { trace, comparison } = run;
  return [
    ...(trace.failure ? [describeFailure(trace.model, trace.failure)] : []),
    describeNonFinite(run),
    ...(comparison ? [describeDivergence(run, comparison)] : []),
    ...notesOnCoverage(run),
    ...notesOnInputs(run),
  ];
}

/** The findings come last, where a terminal leaves them in view. */
function asText(run: Run, top: number): string {
  const { trace, inputs, comparison } = run;
  const query = { filter: '', sorting: { column: 'order', isDescending: false } } as const;
  const values = new ValueTable(run).rows(query, ALL).rows;
  const head = ['Value', 'Operator', 'Type', 'Min', 'Max', 'Mean', 'Not finite'];
  const cellsOf = (row: RunValueRow): string[] => VALUE_COLUMNS.map((column) => row[column]);
  const sorting = { column: 'drop', isDescending: true } as const;
  const drops = comparison ? dropRows(trace.model, comparison, sorting, ALL).rows : [];
  return [
    formatList(comparison ? [...head, 'SNR'] : head, values, cellsOf),
    formatList(
      ['Loses the most', 'Operator', 'Worst input', 'Result', 'Lost'],
      drops,
      ({ name, operator, before, after, drop }) => [name, operator, before, after, drop],
      top,
    ),
    comparison && drops.length > 0 && `${noteOnCeiling(comparison.ceiling)}\n`,
    formatList(['Input', 'Type', 'From'], inputRows(trace.model, inputs), (input) => [
      input.name,
      input.type,
      input.isGenerated ? `generated: ${input.source}` : input.source,
    ]),
    [summaryOf(run), ...findingsOf(run)].map((line) => `${printable(line)}\n`).join(''),
  ]
    .filter(Boolean)
    .join('\n');
}

function asJson(run: Run, paths: Paths): object {
  const { trace, inputs, nonFinite, comparison } = run;
  const { model, failure } = trace;
  const nameOf = (id: OperationId = NONE): string | null =>
    id === NONE ? null : model.operations[id].name || paths.textOf({ kind: 'operation', id });
  return {
    firstNonFinite: nameOf(nonFinite?.operation),
    firstDivergence: nameOf(comparison?.divergence?.operation),
    failure: failure ? { operation: nameOf(failure.operation), reason: failure.reason } : null,
    findings: findingsOf(run),
    inputs: [...inputs].map(([id, { tensor, source, isGenerated }]) => ({
      name: model.values[id].name,
      dtype: tensor.elementType,
      shape: tensor.shape,
      generated: isGenerated,
      source,
    })),
    drops: comparison?.drops.map(({ operation, before, after, decibels }) => ({
      operation: nameOf(operation),
      inputSnr: before,
      snr: after,
      drop: decibels,
    })),
    values: valuesOf(run, paths),
  };
}

function valuesOf(
  { trace, comparison }: Run,
  paths: Paths,
): Record<string, string | number | bigint | readonly number[] | null | undefined>[] {
  return [...trace.observations].map(([id, observation]) => {
    const { elementType, shape, range, nans, pass, passes } = observation;
    const compared = comparison?.values.get(id);
    return {
      name: trace.model.values[id].name,
      dtype: elementType ?? null,
      shape,
      min: range?.min ?? null,
      max: range?.max ?? null,
      mean: range?.mean ?? null,
      nans,
      infinities: infinitiesIn(observation),
      snr: comparison && (compared?.ratio ?? null),
      against: comparison && (compared?.theirs.value.name ?? null),
      ...(passes > 1 && { pass, passes }),
      path: paths.textOf({ kind: 'value', id }),
    };
  });
}

function asCsv(run: Run, paths: Paths): string {
  const keys = ['name', 'dtype', 'shape', 'min', 'max', 'mean', 'nans', 'infinities'];
  const columns = [...keys, ...(run.comparison ? ['snr', 'against'] : []), 'path'];
  const rows = valuesOf(run, paths).map((value) =>
    columns.map((column) => {
      const cell = value[column];
      if (typeof cell === 'bigint') return Number(cell);
      return typeof cell === 'object' ? cell?.join('×') : cell;
    }),
  );
  return csvTable([columns, ...rows]);
}
