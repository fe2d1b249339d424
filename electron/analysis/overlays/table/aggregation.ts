// Whether a column of a user's table adds up, and which end of it is bad, going by its heading.
import type { Aggregation } from '../../../contract/measures-api';

const words = (list: string): RegExp => new RegExp(`(?<![a-z])(${list})s?(?![a-z])`);

/** What is lost. It outweighs a quality in the same heading, as in “cosine distance”. */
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
export function guessAggregation(heading: string, amounts: readonly number[]): Aggregation {
  const text = heading.replace(/([a-z]{2})([A-Z])/g, '$1 $2').toLowerCase();
  const has = (pattern: RegExp): boolean => pattern.test(text);
  if (has(ERROR) || has(/^1 ?[-−] ?cos/)) return { combine: 'worst', worst: 'high' };
  if (has(QUALITY)) return { combine: 'worst', worst: 'low' };

  const total = amounts.reduce((sum, amount) => sum + amount, 0);
  const isShare = has(/%|percent|pct/) ? Math.abs(total - 100) < 1 : !has(STATISTIC);
  const addsUp =
    !has(INTENSIVE) &&
    !has(PER_SECOND_OR_FACTOR) &&
    amounts.every((amount) => amount >= 0) &&
    (has(ADDITIVE) || isShare);
  if (addsUp) return { combine: 'sum', worst: 'high' };
  return { combine: 'worst', worst: has(MINIMUM) ? 'low' : 'high' };
}

export function describeAggregation({ combine, worst }: Aggregation): string {
  const figure = combine === 'sum' ? 'sum' : `${worst}est value`;
  return `A group shows its ${figure}; ${worst} is bad.`;
}
