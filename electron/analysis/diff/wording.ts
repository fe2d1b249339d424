// Differences in words, the same in the window and on the command line.
import { listFirst, counted, formatCount, formatMeasure } from '../../contract/wording';
import { formatAttribute, type Attribute } from '../../model/attribute';
import { groupBy } from '../../model/group-by';
import { NONE, type Operation, type Value } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { formatElementType, formatShape, formatType } from '../../model/value-type';
import { isConstant } from '../operator-counts';
import { nameOfArgument } from './arguments';
import { AFTER, BEFORE, both, type Both, type SideIndex } from './both';
import type { Comparison } from './comparison';
import type { Distance } from './distance';
import type { Edit } from './edits';
import type { Pairing } from './pairing';
import { ABSENT, type Contrast } from './properties';
import type { WeightPair } from './weights';

const MAX_OPERATORS = 4;
const MAX_SECTIONS = 4;

export function inOneLine({ name, texts }: Contrast): string {
  return `${name}: ${texts.join(' → ')}`;
}

function attributeText(attribute: Attribute | undefined, maxItems: number): string {
  return attribute ? formatAttribute(attribute, maxItems) : ABSENT;
}

/** Names a value's source by its operator, so that the same edit reads the same in every layer. */
export function sourceText(pairing: Pairing, side: SideIndex, value: Value | undefined): string {
  if (!value) return ABSENT;
  if (value.tensor) return formatType(value.type, 'short');
  const { operations } = pairing.model(side);
  return value.producer === NONE ? value.name : operations[value.producer].operator.name;
}

export function contrastsOf(pairing: Pairing, edit: Edit, maxItems: number): Contrast[] {
  return [
    ...edit.attributes.map(({ name, versions }) => ({
      name,
      texts: both((side) => attributeText(versions[side], maxItems)),
    })),
    ...edit.facts,
    ...edit.rewired.map((argument) => ({
      name: `${nameOfArgument(edit.operations, argument)} from`,
      texts: both((side) => sourceText(pairing, side, argument.values[side])),
    })),
    ...edit.types.map(({ name, types }) => ({
      name,
      texts: both((side) => formatType(types[side], 'short')),
    })),
  ];
}

/** `Conv, 2 × Relu`, in the order in which they come. Constants are named only if alone. */
export function listOperators(operations: readonly Operation[]): string {
  const working = operations.filter((each) => !isConstant(each));
  const named = working.length > 0 ? working : operations;
  const byName = [...groupBy(named, ({ operator }) => operator.name)];
  const texts = byName
    .slice(0, MAX_OPERATORS)
    .map(([name, { length }]) => (length > 1 ? `${formatCount(length)} × ${name}` : name));
  const others = byName.slice(MAX_OPERATORS).flatMap(([, alike]) => alike);
  return texts.join(', ') + (others.length > 0 ? ` and ${formatCount(others.length)} more` : '');
}

export function typesOfWeights({ values }: WeightPair): Both<string> {
  return both((side) => formatType(values[side].type, 'short'));
}

/** The types that differ: only the element types, where the shape is the same. */
export function retypingOf(pair: WeightPair): string | undefined {
  const [type, newType] = typesOfWeights(pair);
  if (type === newType) return undefined;
  const [before, after] = both((side) => pair.values[side].tensor);
  const isRecast =
    before.elementType !== after.elementType &&
    formatShape(before.shape) === formatShape(after.shape);
  if (!isRecast) return `${type} → ${newType}`;
  return [before, after]
    .map(({ elementType }) => formatElementType(elementType, 'short'))
    .join(' → ');
}

/** The error figures of a pair of weights, each empty where it is unknown or undefined. */
export function figuresOf({ distance, values }: WeightPair): Record<keyof Distance, string> {
  if (!distance) return { changed: '', largest: '', cosine: '', signalToNoise: '' };
  const { changed, largest, cosine, signalToNoise } = distance;
  // A cosine is 1 only for equal directions, however many nines it has.
  const nines = cosine !== null && cosine < 1 ? Math.min(cosine, 0.999999) : cosine;
  return {
    changed: `${formatCount(changed)} of ${formatCount(elementCount(values[0].tensor.shape))}`,
    largest: formatMeasure(largest, 3),
    cosine: nines?.toFixed(6) ?? '',
    signalToNoise: signalToNoise === null ? '' : `${signalToNoise.toFixed(1)} dB`,
  };
}

/** The outcome in a sentence, and then what it leaves out. */
export function verdictOf(comparison: Comparison): string[] {
  const { areRelated, unpaired, lookedThrough, tolerance, omissions } = comparison;
  if (!areRelated) return ['The models have nothing in common.'];

  const [removed, added] = unpaired;
  const changed = comparison.edits.filter(({ isOwn }) => isOwn);
  const tallies = [
    [added, 'operation', 'added'],
    [removed, 'operation', 'removed'],
    [changed, 'operation', 'changed'],
    [comparison.weights.loose[AFTER], 'weight', 'added'],
    [comparison.weights.loose[BEFORE], 'weight', 'removed'],
    [comparison.changedWeights, 'weight', 'changed'],
  ] as const;
  const parts = tallies
    .filter(([{ length }]) => length > 0)
    .map(([{ length }, noun, verb]) => `${counted(length, noun)} ${verb}`);
  const sections = comparison.summary.filter(({ rows }) => rows.some(({ counts }) => counts));
  const titles = [...new Set(sections.map(({ title }) => title))];

  const plain = comparison.areSame
    ? 'No differences, apart from any in inner names and provenance.'
    : comparison.areDifferent
      ? 'No operation or weight was added, removed or changed.'
      : 'Not fully compared. What was compared has no differences.';
  return [
    parts.length > 0 ? `${parts.join(', ')}.` : plain,
    titles.length > 0 && `Differences in: ${listFirst(titles, MAX_SECTIONS)}.`,
    lookedThrough > 0 && `Looked through ${counted(lookedThrough, 'quantization operation')}.`,
    tolerance > 0 && `Weights within ${tolerance} count as equal.`,
    ...omissions,
  ].filter((sentence) => sentence !== false);
}
