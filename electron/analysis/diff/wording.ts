// Differences in words, the same in the window and on the command line.
import { least } from 'd3';
import { listFirst, counted, formatCount, formatMeasure } from '../../contract/wording';
import { groupBy } from '../../model/group-by';
import { type Operation, type Value } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { formatElementType, formatShape, formatType } from '../../model/value-type';
import { unlessUnknown } from '../../semantics/errors';
import { usesOf } from '../../semantics/roles';
import { isConstant } from '../operator-counts';
import type { ValueWithData } from '../weights/stored';
import { AFTER, BEFORE, both, type Both, type SideIndex } from './both';
import type { Comparison } from './comparison';
import type { Distance } from './distance';
import type { Pairing } from './pairing';
import { viewOf } from './views';
import { isRetyped } from './weight-errors';
import type { WeightPair } from './weights';

const MAX_OPERATORS = 4;
const MAX_SECTIONS = 4;
const MAX_PREPARATIONS = 8;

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

/** The operation that computes with a weight, past those that only prepare it; undefined if none reads it. */
export function layerOf(
  { sides }: Pairing,
  { readers }: WeightPair,
  index: SideIndex,
): Operation | undefined {
  const side = sides[index];
  const { operations, values } = side.model;
  let layer = readers[index];
  for (let step = 0; layer && step < MAX_PREPARATIONS; step++) {
    const result: Value | undefined = values[layer.outputs[0]];
    const [next] = viewOf(side, result) ? side.usersOf(result) : [];
    if (next === undefined) break;
    layer = operations[next];
  }
  return layer;
}

/** A weight's layer by the name that either model has for it, or else by its operator. */
export function nameOfLayer(pairing: Pairing, pair: WeightPair): string {
  const layers = both((side) => layerOf(pairing, pair, side));
  const [before] = layers;
  const named = layers.find((layer) => layer?.name);
  return (
    named?.name ?? (before ? `${before.operator.name} ${pairing.sides[BEFORE].nameOf(before)}` : '')
  );
}

export function typesOfWeights({ values }: WeightPair): Both<string> {
  return both((side) => {
    const { type, tensor } = values[side];
    const method = tensor.compression?.method;
    return formatType(type, 'short') + (method ? ` (${method})` : '');
  });
}

/** The types that differ: only the element types, where the shape is the same. */
export function retypingOf(pairing: Pairing, pair: WeightPair): string | undefined {
  const [type, newType] = typesOfWeights(pair);
  if (type === newType) return undefined;
  const [before, after] = both((side) => pair.values[side].tensor);
  const isAligned =
    pair.arrangement !== 'same' || formatShape(before.shape) === formatShape(after.shape);
  if (!isAligned || pair.areUnlike) return `${type} → ${newType}`;
  if (!isRetyped(pair)) return undefined;
  return both((side) => storageOf(pairing, side, pair.values[side])).join(' → ');
}

/** How a weight's elements are stored: `f32`, `int8`, or `4-bit` for codes that are packed into bytes. */
function storageOf(pairing: Pairing, side: SideIndex, { id, tensor }: ValueWithData): string {
  const [use] = tensor.elementType === 'uint8' ? usesOf(pairing.model(side), id) : [];
  const bits = use && unlessUnknown(() => use.node.int(`${use.role}Bits`));
  return bits
    ? `${bits}-bit`
    : (tensor.compression?.method ?? formatElementType(tensor.elementType, 'short'));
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
    signalToNoise: signalToNoise === null ? '' : formatDecibels(signalToNoise),
  };
}

export function formatDecibels(ratio: number): string {
  return `${ratio.toFixed(1)} dB`;
}

function describeWorstWeight({ pairing, changedWeights }: Comparison): string | false {
  const worst = least(changedWeights, ({ distance }) => distance?.signalToNoise ?? Infinity);
  const ratio = worst?.distance?.signalToNoise ?? null;
  if (!worst || ratio === null) return false;
  const place = nameOfLayer(pairing, worst) || worst.values[BEFORE].name;
  return `The lowest signal to noise is ${formatDecibels(ratio)}, in ${place}.`;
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
  const setApart = comparison.setApart.edits.length + comparison.setApart.operations.flat().length;
  const uncounted = [
    lookedThrough > 0 && counted(lookedThrough, 'quantization operation'),
    setApart > 0 && `${counted(setApart, 'difference')} without effect`,
  ].filter((part) => part !== false);

  const plain = comparison.areSame
    ? setApart > 0
      ? 'The models compute the same.'
      : 'No differences, apart from any in inner names and provenance.'
    : comparison.areDifferent
      ? 'No operation or weight was added, removed or changed.'
      : 'Not fully compared. What was compared has no differences.';
  return [
    parts.length > 0 ? `${parts.join(', ')}.` : plain,
    comparison.isRequantized && describeWorstWeight(comparison),
    titles.length > 0 && `Differences in: ${listFirst(titles, MAX_SECTIONS)}.`,
    uncounted.length > 0 && `Not counted: ${uncounted.join(' and ')}.`,
    tolerance > 0 && `Weights within ${tolerance} count as equal.`,
    ...omissions,
  ].filter((sentence) => sentence !== false);
}
