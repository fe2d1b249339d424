// The rows and the chart of the Run tab.
import type { TraceComparison } from '../../analysis/run/divergence';
import { shapesOf, type RunInputs } from '../../analysis/run/inputs';
import { isMask } from '../../analysis/run/non-finite';
import { nonFiniteIn } from '../../analysis/run/summary';
import type { Observation } from '../../analysis/run/trace';
import type { Page, Range, Sorting } from '../../contract/lists';
import type { InputRow, RunValueColumn, RunValueQuery, RunValueRow } from '../../contract/run-api';
import type { RunPlan, SnrChart, SnrDropColumn, SnrDropRow } from '../../contract/run-api';
import { formatRatio } from '../../contract/run-api';
import { formatCount, printable } from '../../contract/wording';
import { memoizeLatest } from '../../model/memoize';
import { NONE, type Model, type OperationId, type Value } from '../../model/model';
import { Bindings, symbolsOf } from '../../model/sizes/bindings';
import { typeOfTensor } from '../../model/tensor/tensor';
import { formatType } from '../../model/value-type';
import { labelOf } from '../panels/entries';
import { pageOf, sortedBy, type SortKey } from '../panels/lists';
import { rankedMagnitude } from './measures';
import type { Run } from './perform';
import { formatNonFinite, formatNumber } from './wording';

/** No screen has room for more. */
const MAX_CHART_PARTS = 600;

interface Item {
  readonly order: number;
  readonly value: Value;
  readonly observation: Observation;
}

export function inputRows({ values }: Model, inputs: RunInputs): InputRow[] {
  return [...inputs].map(([id, { tensor, source, isGenerated }]) => ({
    name: labelOf(values[id].name),
    type: formatType(typeOfTensor(tensor), 'short'),
    source: printable(source),
    isGenerated,
  }));
}

export function planOf(model: Model, inputs: RunInputs): RunPlan {
  const generated = [...inputs].flatMap(([id, { isGenerated }]) =>
    isGenerated ? model.values[id] : [],
  );
  const bindings = new Bindings(generated, { inputs: shapesOf(model, inputs), symbols: {} });
  const given = symbolsOf(
    [...inputs.keys()].map((id) => model.values[id]).filter((input) => !generated.includes(input)),
  );
  const symbols = symbolsOf(generated).flatMap((name) => {
    const size = bindings.sizeOf(name);
    return size === undefined || given.includes(name) ? [] : { name, size };
  });
  return { inputs: inputRows(model, inputs), symbols };
}

export class ValueTable {
  private readonly items: readonly Item[];

  private readonly keys: Record<RunValueColumn, SortKey<Item>> = {
    order: ({ order }) => order,
    name: ({ value }) => value.name,
    operator: (item) => this.operatorOf(item),
    type: (item) => typeOf(item),
    min: ({ observation: { range } }) => range && Number(range.min),
    max: ({ observation: { range } }) => range && Number(range.max),
    mean: ({ observation: { range } }) => range && range.mean,
    magnitude: ({ value, observation }) => {
      const magnitude = rankedMagnitude(this.run.trace.model, value.id, observation);
      return magnitude === undefined ? null : sortable(magnitude);
    },
    nonFinite: ({ observation }) => nonFiniteIn(observation),
    snr: (item) => {
      const ratio = this.ratioOf(item);
      return ratio === undefined ? null : sortable(ratio);
    },
  };

  private readonly found = memoizeLatest(({ filter, sorting }: RunValueQuery) => {
    const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (item: Item): boolean => {
      const text = `${item.value.name} ${this.operatorOf(item)} ${typeOf(item)}`.toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const items = words.length > 0 ? this.items.filter(matches) : this.items;
    return sortedBy(items, this.keys[sorting.column], sorting.isDescending);
  });

  constructor(private readonly run: Run) {
    const { model, observations } = run.trace;
    this.items = [...observations].map(([id, observation], index) => ({
      order: index + 1,
      value: model.values[id],
      observation,
    }));
  }

  rows(query: RunValueQuery, range: Range): Page<RunValueRow> {
    return pageOf(this.found(query), range, (item) => this.rowOf(item));
  }

  private rowOf(item: Item): RunValueRow {
    const { order, value, observation } = item;
    const { range } = observation;
    const [magnitude, ratio] = [
      rankedMagnitude(this.run.trace.model, value.id, observation),
      this.ratioOf(item),
    ];
    const isMasked =
      nonFiniteIn(observation) > 0 && isMask(this.run.trace.model, value.id, observation);
    return {
      element: { kind: 'value', id: value.id },
      order: formatCount(order),
      name: labelOf(value.name),
      operator: printable(this.operatorOf(item)),
      type: typeOf(item),
      min: range ? formatNumber(range.min) : '',
      max: range ? formatNumber(range.max) : '',
      mean: range ? formatNumber(range.mean) : '',
      magnitude: magnitude === undefined ? '' : formatNumber(magnitude),
      nonFinite: isMasked ? 'mask' : formatNonFinite(observation),
      snr: ratio === undefined ? '' : formatRatio(ratio),
      isAlarming: nonFiniteIn(observation) > 0 && !isMasked,
    };
  }

  private operatorOf({ value: { producer } }: Item): string {
    return producer === NONE ? 'input' : this.run.trace.model.operations[producer].operator.name;
  }

  private ratioOf({ value }: Item): number | undefined {
    return this.run.comparison?.values.get(value.id)?.ratio;
  }
}

export function dropRows(
  model: Model,
  { drops }: TraceComparison,
  { column, isDescending }: Sorting<SnrDropColumn>,
  range: Range,
): Page<SnrDropRow> {
  const operatorOf = (id: OperationId): string => model.operations[id].operator.name;
  const keys: Record<SnrDropColumn, SortKey<(typeof drops)[number]>> = {
    name: ({ operation }) => operationName(model, operation),
    operator: ({ operation }) => operatorOf(operation),
    before: ({ before }) => sortable(before),
    after: ({ after }) => sortable(after),
    drop: ({ decibels }) => decibels,
  };
  return pageOf(sortedBy(drops, keys[column], isDescending), range, (drop) => ({
    element: { kind: 'operation', id: drop.operation },
    name: labelOf(operationName(model, drop.operation)),
    operator: printable(operatorOf(drop.operation)),
    before: formatRatio(drop.before),
    after: formatRatio(drop.after),
    drop: formatRatio(drop.decibels),
    share: drop.decibels / drops[0].decibels,
  }));
}

/** Integers and flags are left out: they are mostly shapes, which are equal and would hide the trend. */
export function snrChart(model: Model, { values, divergence }: TraceComparison): SnrChart {
  const all = [...values.values()].filter(({ ours }) => ours.isReal);
  const size = Math.ceil(all.length / MAX_CHART_PARTS);
  const parts = Array.from({ length: Math.ceil(all.length / size) || 0 }, (_, part) =>
    all.slice(part * size, (part + 1) * size).reduce((a, b) => (b.ratio < a.ratio ? b : a)),
  );
  const at = all.findIndex(({ ours }) => ours.value.id === divergence?.value);
  return {
    ratios: Float64Array.from(parts, ({ ratio }) => ratio),
    values: Int32Array.from(parts, ({ ours }) => ours.value.id),
    names: parts.map(({ ours, operation }) =>
      labelOf(operation === NONE ? ours.value.name : operationName(model, operation)),
    ),
    divergence: at < 0 ? -1 : Math.floor(at / size),
  };
}

/** Many formats name only results. */
function operationName({ operations, values }: Model, id: OperationId): string {
  const { name, outputs } = operations[id];
  return name || (values[outputs[0]]?.name ?? '');
}

function typeOf({ observation: { elementType, shape } }: Item): string {
  return formatType({ kind: 'tensor', elementType, shape }, 'short');
}

/** Sorting subtracts, which needs finite numbers. NaN counts as the largest. */
function sortable(number: number): number {
  return Number.isNaN(number) ? 1e308 : Math.min(Math.max(number, -1e307), 1e307);
}
