// Which value of one trace stands for which of another.
import { groupBy } from '../../model/group-by';
import { mapping, subJob, type Job } from '../../model/job';
import type { Model, Value } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { sharedOperatorOf } from '../../semantics/roles';
import { ConstantFolding } from '../cost/constant-folding';
import { alignmentsOf, layoutOf, linesUp, type Alignment } from './alignment';
import { pairEnds } from './inputs';
import { beforeQuantization, producerOperator, scaled, scalingOf, type Scaling } from './quantized';
import { Energies } from './snr';
import { MASK_LEVEL, isFloat } from './summary';
import type { Observation, Trace } from './trace';

/** Two runs in float32 that differ only in the order of their sums are closer than this, in dB. */
export const AGREEMENT = 80;
/** Samples that are further apart than this, in dB, are no sign of a common meaning. */
export const MIN_LIKENESS = 3;

/** A value that can be compared. */
export interface Comparand {
  readonly value: Value;
  readonly observation: Observation;
  /** For integer codes, which are compared as the numbers that they stand for. */
  readonly scaling?: Scaling;
  readonly isReal: boolean;
  /** Equal for values whose elements line up. */
  readonly layout: string;
  readonly fingerprint: Float64Array;
}

export interface ValuePair {
  readonly ours: Comparand;
  readonly theirs: Comparand;
  /** They have one name or one place among the inputs or outputs, and so ought to agree. */
  readonly isNamed: boolean;
  /** The ways in which theirs may line up with ours. There are none if their shapes differ. */
  readonly alignments: readonly Alignment[];
}

/**
 * Pairs values by name, and the rest by their elements: two go together if they agree, or if each is
 * the other's closest.
 */
export function* pairValues(trace: Trace, reference: Trace): Job<ValuePair[]> {
  const ours = yield* subJob(comparandsOf(trace), 0, 0.2);
  const theirs = yield* subJob(comparandsOf(reference), 0.2, 0.4);
  if (trace.model === reference.model) return pairById(ours, theirs);

  const named = ours.flatMap(namesakeFinder(trace.model, reference.model, theirs));
  const trusted = new Map(
    (yield* withoutMisnamed(trace.model, named, ours, theirs)).map((pair) => [pair.ours, pair]),
  );
  const taken = new Set([...trusted.values()].map((pair) => pair.theirs));
  const [amongOurs, amongTheirs] = [closestFinder(ours), closestFinder(theirs)];
  const pairs = mapping(ours, (own): ValuePair[] => {
    const pair = trusted.get(own);
    if (pair) return [pair];
    const closest = amongTheirs(own);
    if (!closest) return [];
    const ratio = likeness(own, closest);
    const isMutual = (): boolean => ratio >= likeness(amongOurs(closest) ?? own, closest);
    const isLike =
      ratio >= AGREEMENT || (ratio >= MIN_LIKENESS && !taken.has(closest) && isMutual());
    return isLike ? [{ ours: own, theirs: closest, isNamed: false, alignments: ['asIs'] }] : [];
  });
  return (yield* subJob(pairs, 0.4, 1)).flat();
}

/** Two traces of one model, of which at least one is a dump. */
function pairById(ours: readonly Comparand[], theirs: readonly Comparand[]): ValuePair[] {
  const byId = new Map(theirs.map((each) => [each.value.id, each]));
  return ours.flatMap((own) => {
    const other = byId.get(own.value.id);
    if (!other) return [];
    const alignments = alignmentsOf(other.observation.shape, own.observation.shape);
    return { ours: own, theirs: other, isNamed: true, alignments };
  });
}

/**
 * Names outlive their meanings: exporters number them afresh, and a fused Conv and Relu keeps either's.
 * A name is not trusted where one of its two values is closer to a third that has no good partner.
 */
function* withoutMisnamed(
  model: Model,
  named: readonly ValuePair[],
  ours: readonly Comparand[],
  theirs: readonly Comparand[],
): Job<ValuePair[]> {
  const ratios = new Map<Comparand, number>();
  for (const pair of named) {
    const ratio = likeness(pair.ours, pair.theirs);
    ratios.set(pair.ours, ratio).set(pair.theirs, ratio);
  }
  const isFree = (each: Comparand): boolean => (ratios.get(each) ?? -Infinity) < MIN_LIKENESS;
  const [amongOurs, amongTheirs] = [ours, theirs].map((all) => closestFinder(all.filter(isFree)));
  const outputs = new Set(model.graphs[model.mainGraph].outputs);
  const kept = yield* mapping(named, (pair): ValuePair[] => {
    const { ours: own, theirs: namesake } = pair;
    const ratio = ratios.get(own) ?? Infinity;
    if (ratio >= AGREEMENT || outputs.has(own.value.id) || own.value.origin === 'input')
      return [pair];
    const rivals = [
      likeness(own, amongTheirs(own) ?? namesake),
      likeness(amongOurs(namesake) ?? own, namesake),
    ];
    return Math.max(...rivals) >= Math.max(ratio, 0) + MIN_LIKENESS ? [] : [pair];
  });
  return kept.flat();
}

/** An operation, its Quantize and its Dequantize are one unit, of which only the end is compared. */
function* comparandsOf({ model, observations }: Trace): Job<Comparand[]> {
  const folding = ConstantFolding.of(model);
  const isOnlyReadBy = ({ users }: Value, operator: string): boolean =>
    users.length > 0 &&
    users.every((id) => {
      const user = model.operations[id];
      const isSeen = user.outputs.length === 1 && observations.has(user.outputs[0]);
      return isSeen && sharedOperatorOf(model, user) === operator;
    });
  const found = yield* mapping([...observations], ([id, observation]): Comparand[] => {
    const value = model.values[id];
    const { elementType, shape, passes, sample, range } = observation;
    const isEmpty = elementType === 'string' || elementCount(shape) === 0;
    if (isEmpty || passes > 1 || folding.isFixed(id)) return [];
    const isCodes = producerOperator(model, value) === 'quantize';
    const isInUnit = isOnlyReadBy(value, isCodes ? 'dequantize' : 'quantize');
    if (isInUnit && value.origin === 'result') return [];
    const scaling = /int(8|16)$/.test(elementType ?? '') ? scalingOf(model, value) : undefined;
    const figures = [range?.min, range?.max, range?.mean].map((figure) => Number(figure ?? 0));
    const fingerprint = scaled(Float64Array.of(...sample, ...figures), scaling);
    const isReal = isFloat(observation) || scaling !== undefined;
    return [{ value, observation, scaling, isReal, layout: layoutOf(shape), fingerprint }];
  });
  return found.flat();
}

function namesakeFinder(
  model: Model,
  other: Model,
  theirs: readonly Comparand[],
): (own: Comparand) => ValuePair[] {
  const byId = new Map(theirs.map((each) => [each.value.id, each]));
  const byName = new Map(
    theirs.flatMap((each) => namesOf(other, each).map((name) => [name, each] as const)),
  );
  const ends = new Map(
    [...pairEnds(model, other, 'inputs'), ...pairEnds(model, other, 'outputs')].map(
      ([own, partner]) => [own.id, byId.get(partner.id)],
    ),
  );
  return (own) => {
    const fits = (each: Comparand | undefined): boolean =>
      each !== undefined && linesUp(own.observation.shape, each.observation.shape);
    const namesakes = namesOf(model, own).map((name) => byName.get(name));
    const found = ends.has(own.value.id) ? ends.get(own.value.id) : namesakes.find(fits);
    if (!found) return [];
    return [{ ours: own, theirs: found, isNamed: true, alignments: fits(found) ? ['asIs'] : [] }];
  };
}

/** The end of a quantized unit goes by the name of its operation's result too. */
function namesOf(model: Model, { value, scaling }: Comparand): string[] {
  if (scaling) return [value.name.replace(/_quantized$/, '')];
  const original = beforeQuantization(model, value);
  return original?.origin === 'result' ? [value.name, original.name] : [value.name];
}

function likeness(own: Comparand, other: Comparand): number {
  return new Energies().add(other.fingerprint, own.fingerprint).ratio;
}

function closestFinder(all: readonly Comparand[]): (own: Comparand) => Comparand | undefined {
  const byLayout = groupBy(all, ({ isReal, layout }) => (isReal ? layout : undefined));
  return (own) => (own.isReal ? closestTo(own, byLayout.get(own.layout)) : undefined);
}

/** A large model has thousands of one layout, so a candidate is dropped as soon as it is too far. */
function closestTo(
  { fingerprint: own }: Comparand,
  candidates: readonly Comparand[] = [],
): Comparand | undefined {
  let closest: Comparand | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const other = candidate.fingerprint;
    let distance = 0;
    for (let i = 0; i < own.length && distance < least; i++) {
      const isMasked = own[i] < MASK_LEVEL && other[i] < MASK_LEVEL;
      if (!isMasked && !Object.is(own[i], other[i])) distance += (own[i] - other[i]) ** 2;
    }
    if (distance < least) [closest, least] = [candidate, distance];
  }
  return closest;
}
