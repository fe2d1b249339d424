import { Bound, formatFigure } from '../../analysis/bounds';
import { caveatsOf, totalOf, type Cost, type Measure } from '../../analysis/cost/cost';
import type { Amounts } from '../../analysis/measure';
import type { Assumptions } from '../../contract/assumptions';
import { COST_MEASURES, LIVE_BYTES, type CostReport } from '../../contract/measures-api';
import { counted, listFirst, printable } from '../../contract/wording';
import {
  asSentence,
  formatBytes,
  formatCompact,
  formatParameters,
  formatCount,
} from '../../contract/wording';
import type { MeasureSet } from './measures';
import { memoryReport } from './memory';

const MAX_SIZES = 4;
const MAX_FUNCTIONS = 3;

export const COLUMNS = {
  parameters: { title: 'Parameters', format: formatParameters },
  weightBytes: { title: 'Weight bytes', format: formatBytes },
  macs: { title: 'MACs', format: formatCompact },
  activationBytes: { title: 'Activation bytes', format: formatBytes },
} as const;

function isOfRun(id: Measure): boolean {
  return id === 'macs' || id === 'activationBytes';
}

export function measuresOf({ isRunnable }: Cost): Measure[] {
  return COST_MEASURES.filter((id) => isRunnable || !isOfRun(id));
}

export function costMeasures(cost: Cost, assumptions: Assumptions): MeasureSet {
  const note = describeSizes(cost, assumptions);
  const measures = measuresOf(cost).map((id): [string, Amounts] => {
    const { byLeaf, bounds, groupBound } = cost.figures[id];
    const [total, totalBound] = [cost.totals[id], cost.bounds[id]];
    const notes = [
      totalBound !== Bound.exact && `In all: ${describeTotal(cost, id)}.`,
      isOfRun(id) && note,
    ];
    const figures = { byLeaf, bounds, groupBound, total, totalBound };
    return [
      id,
      { kind: 'amounts', ...COLUMNS[id], ...figures, note: notes.filter(Boolean).join(' ') },
    ];
  });
  if (cost.isRunnable) measures.push([LIVE_BYTES, liveBytesOf(cost, note)]);
  const aside = (title: string, counts: ArrayLike<number>, total: number): Amounts => {
    const byLeaf = Float64Array.from(counts);
    return { kind: 'amounts', title, byLeaf, total, format: formatCompact, hasShares: false };
  };
  const asides = {
    shared: aside('Parameters counted elsewhere', cost.sharedParameters, 0),
    unestimated: aside('Operations not estimated', cost.unestimated, cost.totals.unestimated),
  };
  return { title: 'Cost', measures: Object.fromEntries(measures), asides, note };
}

function liveBytesOf({ liveBytes, memory: { peak } }: Cost, note: string): Amounts {
  return {
    kind: 'amounts',
    title: 'Peak activations',
    ...liveBytes,
    combine: 'worst',
    worst: 'high',
    total: peak.amount,
    totalBound: peak.bound,
    format: formatBytes,
    note,
  };
}

export function costReport(cost: Cost, assumptions: Assumptions): CostReport {
  const { totals, conflicts } = cost;
  const notes = [
    describeSizes(cost, assumptions),
    conflicts.some(({ isWithStoredType }) => !isWithStoredType) &&
      'The model does not fit these sizes: see Shapes.',
    ...caveatsOf(cost),
  ];
  return {
    totals: measuresOf(cost).map((id) => ({
      id,
      title: COLUMNS[id].title,
      text: describeTotal(cost, id),
    })),
    notes: notes.filter((note) => typeof note === 'string' && note !== '') as string[],
    unestimated: totals.unestimated,
    memory: cost.isRunnable ? memoryReport(cost) : undefined,
    shared: sharedWeights(cost),
  };
}

function sharedWeights({ functions }: Cost): CostReport['shared'] {
  if (!functions) return [];
  return functions.weights.flatMap(({ functions: names, weightBytes, weights }) => {
    const others = names.filter((name) => name !== functions.current);
    if (others.length === 0 || others.length === names.length) return [];
    const what = `${counted(weights.length, 'weight')} (${formatBytes(weightBytes)})`;
    return {
      text: printable(`${what} shared with ${listFirst(others, MAX_FUNCTIONS)}`),
      weights: weights.map((id) => ({ kind: 'value', id }) as const),
    };
  });
}

function describeTotal(cost: Cost, id: Measure): string {
  return formatFigure(totalOf(cost, id), COLUMNS[id].format);
}

/** "At batch = 8, with sequence taken as 1." */
function describeSizes({ assumed, fitted }: Cost, { inputs, symbols }: Assumptions): string {
  const given = [
    ...Object.entries({ ...symbols, ...fitted }).map(
      ([name, size]) => `${name} = ${formatCount(size)}`,
    ),
    ...Object.entries(inputs).map(([name, shape]) => `${name} = ${shape.join('×')}`),
  ];
  const clauses = [
    given.length > 0 && `at ${listFirst(given, MAX_SIZES)}`,
    assumed.length > 0 && `with ${listFirst(assumed, MAX_SIZES)} taken as 1`,
  ];
  const text = clauses.filter(Boolean).join(', ');
  return text && asSentence(text);
}
