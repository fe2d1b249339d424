import { boundOf, isUnknown } from '../analysis/bounds';
import {
  alertOf,
  amountOf,
  categoriesOf,
  describeAmount,
  schemeOf,
  severityOf,
} from '../analysis/measure';
import type { Amounts, Categories, Measure } from '../analysis/measure';
import { isListed, operationsWithin } from '../analysis/operator-counts';
import { elementOfKey, type ElementRef } from '../contract/element';
import { Fold, kindOf, type Picture } from '../contract/picture/picture';
import { MAX_CATEGORIES, SCALE_STEPS, type Legend } from '../contract/picture/shading';
import { formatCount, printable } from '../contract/wording';
import type { Hierarchy } from '../hierarchy/hierarchy';
import { countBy } from '../model/group-by';
import { graphsRunBy } from '../model/leaves';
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

/** The categories among the operations that a box says it has, and how many those are. */
interface OwnCounts {
  readonly counts: CategoryCounts;
  readonly total: number;
}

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
  const { legend, looks } = coloursOf(picture, contents, measure, hierarchy);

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
  hierarchy: Hierarchy,
): Scheme {
  const { model } = hierarchy;
  if (measure.kind === 'amounts') return byAmount(picture, contents, measure);
  const tallies = contents.map((ids, box) =>
    tallyOf(ids, elementOfKey(picture.boxes.element[box]), measure, model),
  );
  if (measure.signs) return bySign(picture, tallies, measure);
  const counted = (box: number): readonly OperationId[] =>
    countedIn(hierarchy, elementOfKey(picture.boxes.element[box]), contents[box]);
  return byCategory(tallies, measure, (box) => countAmong(counted(box), measure, model));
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
function byCategory(
  tallies: readonly CategoryCounts[],
  measure: Categories,
  countIn: (box: number) => OwnCounts,
): Scheme {
  const { names, isVerdict } = measure;
  const labels = names.slice(0, MAX_CATEGORIES).map(printable);
  if (names.length > MAX_CATEGORIES) labels[MAX_CATEGORIES - 1] = 'others';
  if (isVerdict) labels.push('some of each');
  const nameOf = (category: number): string => printable(names[category]).slice(0, MAX_NAME_LENGTH);
  const alert = alertOf(measure);

  const whole = (category: number): BoxShade => ({
    shade: Math.min(category, MAX_CATEGORIES - 1),
    figure: isVerdict && category === 0 ? '' : nameOf(category),
  });

  const looks = tallies.map((ranked, box): BoxShade => {
    if (ranked.length === 0) return PLAIN;
    if (ranked.length === 1) return whole(ranked[0][0]);

    const { counts, total } = countIn(box);
    const share = ([category, count]: CategoryCounts[number]): string =>
      `${formatCount(count)} of ${formatCount(total)} ${nameOf(category)}`;
    const alerting = ranked.find(([category]) => category === alert);
    if (alerting) {
      const [category, all] = alerting;
      const own = counts.find(([each]) => each === category);
      // The colour for a part of a category follows that category's.
      return {
        shade: category + 1,
        figure: own ? share(own) : `${formatCount(all)} hidden ${nameOf(category)}`,
      };
    }
    const [commonest] = counts.at(0) ?? ranked[0];
    return counts.length > 1
      ? { ...whole(commonest), figure: share(counts[counts.length - 1]) }
      : whole(commonest);
  });
  return { legend: { kind: schemeOf(measure), labels }, looks };
}

/** The operations that a box's caption counts: a group's drawn ones, or all in the graphs that it holds. */
function countedIn(
  { model, visibility }: Hierarchy,
  { kind, id }: ElementRef,
  leaves: readonly OperationId[],
): readonly OperationId[] {
  if (model.isWeightsOnly) return leaves;
  if (kind === 'group') return leaves.filter((leaf) => visibility.isDrawn(leaf));
  return (kind === 'graph' ? [id] : graphsRunBy(model, id))
    .flatMap((graph) => operationsWithin(model, graph))
    .filter((each) => isListed(model.operations[each]));
}

/** An operation that runs graphs counts once for each category in them. */
function countAmong(ids: readonly OperationId[], measure: Categories, model: Model): OwnCounts {
  const categories = ids.flatMap((id) =>
    graphsRunBy(model, id).length > 0
      ? categoriesOf(measure, [id], model).map(([category]) => category)
      : measure.byLeaf[id],
  );
  const counts = [
    ...countBy(
      categories.filter((category) => category >= 0),
      (category) => category,
    ),
  ];
  return { counts: counts.sort(([, a], [, b]) => b - a), total: ids.length };
}
