// Reads a column of a user's table as numbers or labels.
import { sum } from 'd3';
import type { Aggregation } from '../../../contract/measures-api';
import { formatMeasure } from '../../../contract/wording';
import { InputError } from '../../../io/input-error';
import { decimalMarkOf, parseWrittenNumber, valueOf } from '../../../io/written-number';
import type { DecimalMark, WrittenNumber } from '../../../io/written-number';
import { AmountColumn } from '../result';
import type { Cell, Grid } from './grid';
import { isMissing, nonFiniteIn, type Line } from './layout';

/** A column's cells, one for each line. */
export interface Cells {
  readonly title: string;
  readonly texts: readonly string[];
  /** The cells as numbers; undefined for a column of labels. */
  readonly numbers: readonly (WrittenNumber | undefined)[] | undefined;
}

/** Units that convert into each other, as multiples of the smallest. */
const SCALES: readonly Readonly<Record<string, number>>[] = [
  { ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9 },
  { B: 1, kB: 1e3, KB: 1e3, MB: 1e6, GB: 1e9, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 },
  { '': 1, k: 1e3, K: 1e3, M: 1e6, G: 1e9 },
];

export function cellsOf(title: string, cells: readonly (Cell | undefined)[]): Cells {
  const texts = cells.map((cell) => String(cell ?? ''));
  const numbers = cells.map((cell = '') =>
    typeof cell === 'number'
      ? { readings: { '.': cell, ',': cell }, unit: '' }
      : parseWrittenNumber(cell),
  );
  const count = numbers.filter(Boolean).length;
  const labels = strayCells({ title, texts, numbers }).length;
  const isNumeric = labels > 0 ? count > labels : texts.some((text) => !isMissing(text));
  return { title, texts, numbers: isNumeric ? numbers : undefined };
}

/** The column, with each line's amount. `tableMark` is the decimal mark that the whole table shows. */
export function amountsOf(
  { title, texts, numbers = [] }: Cells,
  lines: readonly Line[],
  {
    grid,
    tableMark,
    fileName,
  }: { grid: Grid; tableMark: DecimalMark | undefined; fileName: string },
): { column: AmountColumn; amounts: (number | undefined)[] } {
  const present = numbers.filter((number) => number !== undefined);
  const mark = grid.decimalMark ?? decimalMarkOf(present) ?? tableMark;
  const { unit, factorOf } = commonUnit(present);
  const amounts = numbers.map((number, i) => {
    if (!number) return nonFiniteIn(texts[i]);
    const refuse = (error: string): InputError =>
      new InputError(`“${texts[i]}” in row ${lines[i].number} of ${fileName} ${error}`);
    // Between commas, a point is a decimal one. A comma in quotes there may still be either.
    const value = valueOf(number, mark ?? (texts[i].includes('.') ? grid.usualMark : undefined));
    if (value === undefined) {
      const readings = `${number.readings['.']} or ${number.readings[',']}`;
      throw refuse(
        `may mean ${readings}; save the table without thousands separators and with other than three decimals, or give “netloupe profile” --decimal`,
      );
    }
    const factor = factorOf(number.unit);
    if (factor === undefined) throw refuse(`does not convert to “${unit}”, the unit of its column`);
    return factor === 1 ? value : Number((value * factor).toPrecision(15));
  });

  const finite = amounts.filter((amount): amount is number => Number.isFinite(amount));
  const guess = guessAggregation(`${title} ${unit}`, finite);
  const { combine = guess.combine, worst = guess.worst } = grid.aggregationOf?.(title) ?? {};
  const suffix = unit === '' || unit === '%' ? unit : ` ${unit}`;
  const format = (amount: number): string => formatAmount(amount) + suffix;
  const note = describeAggregation({ combine, worst });
  return { column: new AmountColumn({ title, format, combine, worst, note }), amounts };
}

/** The cells of a column of numbers that hold something else. */
export function strayCells({ texts, numbers }: Cells): string[] {
  const isStray = (text: string): boolean => !isMissing(text) && nonFiniteIn(text) === undefined;
  return numbers ? texts.filter((text, i) => !numbers[i] && isStray(text)) : [];
}

function formatAmount(amount: number): string {
  if (!Number.isFinite(amount)) return String(amount).replace('Infinity', 'Inf');
  const isLong = Math.abs(amount) >= 1e3 && Math.abs(amount) < 1e15;
  return isLong
    ? amount.toLocaleString('en-US', { maximumFractionDigits: 1 })
    : formatMeasure(amount);
}

function commonUnit(numbers: readonly WrittenNumber[]): {
  unit: string;
  readonly factorOf: (unit: string) => number | undefined;
} {
  const units = [...new Set(numbers.map(({ unit }) => unit))];
  const scale = SCALES.find((each) => units.every((unit) => Object.hasOwn(each, unit)));
  if (scale) {
    const [unit = ''] = units.sort((a, b) => scale[a] - scale[b]);
    return { unit, factorOf: (other) => scale[other] / scale[unit] };
  }
  // A bare number among percentages, or among several units, could be in any.
  const named = units.filter(Boolean);
  const fits = (other: string): boolean =>
    other === named[0] || (other === '' && named.length === 1 && named[0] !== '%');
  return { unit: named[0] ?? '', factorOf: (other) => (fits(other) ? 1 : undefined) };
}

const words = (list: string): RegExp => new RegExp(`(?<![a-z])(${list})s?(?![a-z])`);

/** Words for an error. They outweigh a quality in the same heading, as in “cosine distance”. */
const ERROR = words('err|error|loss|diff|difference|distance|dist|drop|mse|rmse|mae');
const QUALITY = words(
  '[a-z]?s[a-z]?nr|signal to noise|db|cos|cosine|cossim|sim|similarity|ssim|corr|correlation|pcc|' +
    'pearson|accuracy|speedup|throughput|utili[sz]ation',
);
const INTENSIVE = words(
  'ratio|rate|sparsity|density|score|scale|std|stddev|variance|bit|rank|id|index|peak',
);
const ADDITIVE = words(
  'time|latency|duration|[nuµm]?s|cost|share|byte|size|memory|flop|mac|param|parameter|count|call|cycle|energy',
);
const STATISTIC = words(
  '(abs|a)?(min|max|mean)(imum)?(abs)?|avg|average|median|range|norm|rms|abs|magnitude|largest|percent|pct',
);
const MINIMUM = words('min(imum)?');
const PER_SECOND_OR_FACTOR = /\/s\b| [x×]$/;

/** The heading includes the unit. */
function guessAggregation(heading: string, amounts: readonly number[]): Aggregation {
  const text = heading.replace(/([a-z]{2})([A-Z])/g, '$1 $2').toLowerCase();
  const has = (pattern: RegExp): boolean => pattern.test(text);
  if (has(ERROR) || has(/^1 ?[-−] ?cos/)) return { combine: 'worst', worst: 'high' };
  if (has(QUALITY)) return { combine: 'worst', worst: 'low' };

  const isShare = has(/%|percent|pct/) ? Math.abs(sum(amounts) - 100) < 1 : !has(STATISTIC);
  const addsUp =
    !has(INTENSIVE) &&
    !has(PER_SECOND_OR_FACTOR) &&
    amounts.every((amount) => amount >= 0) &&
    (has(ADDITIVE) || isShare);
  if (addsUp) return { combine: 'sum', worst: 'high' };
  return { combine: 'worst', worst: has(MINIMUM) ? 'low' : 'high' };
}

function describeAggregation({ combine, worst }: Aggregation): string {
  const figure = combine === 'sum' ? 'sum' : `${worst}est value`;
  return `A group shows its ${figure}; ${worst} is bad.`;
}
