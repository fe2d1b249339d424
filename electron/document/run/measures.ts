// A run's figures for each operation, by which the picture is coloured.
import { aggregate, type Amounts } from '../../analysis/measure';
import { isMask } from '../../analysis/run/non-finite';
import { MASK_LEVEL, isFloat, magnitudeOf } from '../../analysis/run/summary';
import type { Observation } from '../../analysis/run/trace';
import type { Aggregation } from '../../contract/measures-api';
import {
  MAGNITUDE_MEASURE,
  SNR_DROP_MEASURE,
  SNR_MEASURE,
  formatRatio,
} from '../../contract/run-api';
import { callersOf } from '../../model/entry-points';
import { leafCount } from '../../model/leaves';
import { NONE, type Model, type OperationId, type ValueId } from '../../model/model';
import type { MeasureSet } from '../measures/measures';
import type { Run } from './perform';
import { formatNumber } from './wording';

/** `shown` is the model in the picture, which in a comparison has the removed operations too. */
export function runMeasures({ trace, comparison }: Run, shown: Model): MeasureSet {
  const { model, observations } = trace;
  const producerOf = (id: ValueId): OperationId => model.values[id].producer;
  const magnitudes = [...observations].flatMap(([id, observation]): Figure[] => {
    const magnitude = rankedMagnitude(model, id, observation);
    return magnitude === undefined ? [] : [[producerOf(id), magnitude]];
  });
  const measures: Record<string, Amounts> = {
    [MAGNITUDE_MEASURE]: {
      ...worstOf(shown, magnitudes, 'high'),
      title: 'Largest magnitude',
      note: 'A group shows its largest. Integers and attention masks are left out.',
      isLogarithmic: true,
      format: (amount) => formatNumber(amount, 3),
    },
  };
  if (comparison) {
    const { values, drops } = comparison;
    const ratios = [...values.values()].map(({ operation, ratio }): Figure => [operation, ratio]);
    measures[SNR_MEASURE] = {
      ...worstOf(shown, ratios, 'low'),
      title: 'Result SNR',
      note: 'A group shows its lowest value; low is bad.',
      format: formatRatio,
    };
    const losses = drops.map(({ operation, decibels }): Figure => [operation, decibels]);
    measures[SNR_DROP_MEASURE] = {
      ...worstOf(shown, losses, 'high'),
      title: 'SNR lost',
      note: 'From an operation’s worst input to its result. A group shows its largest.',
      format: formatRatio,
    };
  }
  return { title: 'Run', measures, isOnlyForColours: true };
}

type Figure = readonly [operation: OperationId, amount: number];

/** A mask's -3.4e38 or a shape's integers would leave all else at the bottom of the scale. */
export function rankedMagnitude(
  model: Model,
  id: ValueId,
  observation: Observation,
): number | undefined {
  if (!isFloat(observation)) return undefined;
  const { range, negativeInfinities } = observation;
  const isLow = negativeInfinities > 0 || Number(range?.min) < MASK_LEVEL;
  if (!isLow || !isMask(model, id, observation)) return magnitudeOf(observation);
  const ends = [range?.min, range?.max].map(Number).filter((end) => end >= MASK_LEVEL);
  return ends.length > 0 ? Math.max(...ends.map(Math.abs)) : undefined;
}

/** The worst figure of each operation, and of all that it runs. */
function worstOf(
  model: Model,
  figures: readonly Figure[],
  worst: Aggregation['worst'],
): Omit<Amounts, 'title' | 'format'> {
  const aggregation = { combine: 'worst', worst } as const;
  const amounts = new Map<OperationId, number>();
  let total: number | undefined;
  for (const [operation, amount] of figures.filter(([id]) => id !== NONE)) {
    total = aggregate(aggregation, total ?? amount, amount);
    const holders = new Set([operation]);
    for (const id of holders) {
      amounts.set(id, aggregate(aggregation, amounts.get(id) ?? amount, amount));
      const graph = model.graphs[model.operations[id].graph];
      for (const runner of graph.owner === NONE ? callersOf(model, graph.id) : [graph.owner])
        holders.add(runner);
    }
  }
  const byLeaf = new Float64Array(leafCount(model)).fill(NaN);
  for (const [id, amount] of amounts) byLeaf[id] = amount;
  const nans = new Set([...amounts.keys()].filter((id) => Number.isNaN(byLeaf[id])));
  return { kind: 'amounts', ...aggregation, byLeaf, nans, total: total ?? 0 };
}
