import { boundOf, isUnknown } from '../analysis/bounds';
import { amountOf, categoriesOf, describeAmount, schemeOf, severityOf } from '../analysis/measure';
import type { Amounts, Categories, Measure } from '../analysis/measure';
import { elementOfKey, type ElementRef } from '../contract/element';
import { Fold, kindOf, type Picture } from '../contract/picture/picture';
import { MAX_CATEGORIES, SCALE_STEPS, type Legend } from '../contract/picture/shading';
import { formatCount, printable } from '../contract/wording';
import type { Hierarchy } from '../hierarchy/hierarchy';
import type { Model, OperationId } from '../model/model';
import { StringTable } from './string-table';

/** How one box is shown. */
interface BoxShade {
  readonly shade: number;
  readonly figure: string;
}

interface Scheme {
  readonly legend: Pick<Legend, 'kind' | 'labels'>;
  readonly looks: readonly BoxShade[];
}

/** The most frequent first. */
type CategoryCounts = readonly (readonly [category: number, count: number])[];

const PLAIN: BoxShade = { shade: -1, figure: '' };
/** Each step of a scale ends at this many times the one before. */
const STEP_FACTOR = 3;
const MAX_NAME_LENGTH = 24;

/** The picture with its boxes coloured by a measure of the operations that they stand for. */
export function shaded(picture: Picture, measure: Measure, hierarchy: Hierarchy): Picture {
  const contents = Array.from(picture.boxes.element, (key, box) => {
    const isWork = ['operation', 'group', 'weight'].includes(kindOf(picture, box));
    return isWork ? hierarchy.leavesOf(elementOfKey(key)) : [];
  });
  const { legend, looks } = coloursOf(picture, contents, measure, hierarchy.model);

  const strings = new StringTable(picture.strings);
  const shading = {
    legend: { ...legend, title: measure.title, note: measure.note ?? '' },
    shade: Int8Array.from(looks, ({ shade }, box) =>
      picture.boxes.fold[box] === Fold.open ? -1 : shade,
    ),
    figure: Int32Array.from(looks, ({ figure }) => strings.indexOf(figure)),
  };
  return { ...picture, strings: strings.all, shading };
}

function coloursOf(
  picture: Picture,
  contents: readonly (readonly OperationId[])[],
  measure: Measure,
  model: Model,
): Scheme {
  if (measure.kind === 'amounts') return byAmount(picture, contents, measure);
  const tallies = contents.map((ids, box) =>
    tallyOf(ids, elementOfKey(picture.boxes.element[box]), measure, model),
  );
  return measure.signs ? bySign(picture, tallies, measure) : byCategory(tallies, measure);
}

/** The scale ends at the picture's largest box, so that there is contrast at any level of folding. */
function byAmount(
  { boxes }: Picture,
  contents: readonly (readonly OperationId[])[],
  measure: Amounts,
): Scheme {
  const amounts = contents.map((ids) => amountOf(measure, ids));
  const isKnown = (amount: number, box: number): boolean =>
    !isUnknown({ amount, bound: boundOf(measure, contents[box]) });
  const closed = amounts.flatMap((amount, box) =>
    boxes.fold[box] !== Fold.open && amount !== undefined && isKnown(amount, box) ? amount : [],
  );
  const ends = stepEnds(closed, measure);
  const bounds = ends.map((end) => severityOf(measure, end));
  const looks = amounts.map((amount, box): BoxShade => {
    if (amount === undefined) return PLAIN;
    const figure = describeAmount(measure, amount, contents[box]);
    if (!isKnown(amount, box)) return { ...PLAIN, figure };
    const severity = severityOf(measure, amount);
    const isWorst = bounds.length === 0 ? severity > 0 : severity >= bounds[SCALE_STEPS - 1];
    return {
      shade: isWorst ? SCALE_STEPS - 1 : bounds.filter((bound) => severity > bound).length,
      figure,
    };
  });
  return { legend: { kind: 'scale', labels: ends.map(measure.format) }, looks };
}

/** A scale's steps, from good to bad. Sums span magnitudes; other amounts may be close or negative. */
function stepEnds(
  amounts: readonly number[],
  { combine, worst, isLogarithmic }: Amounts,
): number[] {
  const finite = amounts.filter(Number.isFinite);
  if (finite.length === 0) return [];
  const min = finite.reduce((a, b) => Math.min(a, b));
  const max = finite.reduce((a, b) => Math.max(a, b));
  return Array.from({ length: SCALE_STEPS }, (_, step) => {
    const fromWorst = SCALE_STEPS - 1 - step;
    const distance = ((max - min) * fromWorst) / SCALE_STEPS;
    if (worst === 'low') return min + distance;
    return combine === 'worst' && !isLogarithmic ? max - distance : max / STEP_FACTOR ** fromWorst;
  });
}

function tallyOf(
  ids: readonly OperationId[],
  { kind, id }: ElementRef,
  measure: Categories,
  model: Model,
): CategoryCounts {
  const own = kind === 'value' ? measure.byValue?.get(id) : undefined;
  if (own !== undefined) return [[own, 1]];
  const tally = categoriesOf(measure, ids, model);
  const { implied } = measure;
  const isImplied = tally.length === 0 && implied && ids.some((id) => implied.operations.has(id));
  return isImplied ? [[implied.category, 1]] : tally;
}

/** `+ added`, or `+2 −1 ~3` for a box that opens. One with several kinds has the last colour. */
function bySign(
  { boxes }: Picture,
  tallies: readonly CategoryCounts[],
  { names, signs = [] }: Categories,
): Scheme {
  const labels = names.map((name, category) => `${signs[category]} ${name}`);
  const looks = tallies.map((tally, box): BoxShade => {
    if (tally.length === 0) return PLAIN;
    const [[first]] = tally;
    if (boxes.fold[box] === Fold.none) return { shade: first, figure: labels[first] };
    const figure = tally
      .toSorted(([a], [b]) => a - b)
      .map(([category, each]) => `${signs[category]}${formatCount(each)}`)
      .join(' ');
    return { shade: tally.length === 1 ? first : names.length - 1, figure };
  });
  return { legend: { kind: 'changes', labels }, looks };
}

/**
 * A box with several categories in it says how much of it calls for attention, as what is not in
 * order and the CPU do, or else how much is of the rarest.
 */
function byCategory(tallies: readonly CategoryCounts[], measure: Categories): Scheme {
  const { names, isVerdict, isDevices } = measure;
  const labels = names.slice(0, MAX_CATEGORIES).map(printable);
  if (names.length > MAX_CATEGORIES) labels[MAX_CATEGORIES - 1] = 'others';
  if (isVerdict) labels.push('some of each');
  const nameOf = (category: number): string => printable(names[category]).slice(0, MAX_NAME_LENGTH);
  const alert = isVerdict ? 1 : isDevices ? 0 : undefined;

  const looks = tallies.map((ranked): BoxShade => {
    if (ranked.length === 0) return PLAIN;
    const [[commonest]] = ranked;
    const shade = Math.min(commonest, MAX_CATEGORIES - 1);
    if (ranked.length === 1)
      return { shade, figure: isVerdict && commonest === 0 ? '' : nameOf(commonest) };

    const alerting = ranked.find(([category]) => category === alert);
    const [told, count] = alerting ?? ranked[ranked.length - 1];
    const all = ranked.reduce((sum, [, each]) => sum + each, 0);
    const figure = `${formatCount(count)} of ${formatCount(all)} ${nameOf(told)}`;
    // The colour for a part of a category follows that category's.
    return { shade: alerting ? told + 1 : shade, figure };
  });
  return { legend: { kind: schemeOf(measure), labels }, looks };
}
