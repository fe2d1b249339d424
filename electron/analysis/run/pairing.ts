// Which value of one trace stands for which of another.
import { groupBy } from '../../model/group-by';
import { mapping, subJob, type Job } from '../../model/job';
import type { Model, Value, ValueId } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { sharedOperatorOf } from '../../semantics/roles';
import { ConstantFolding } from '../cost/constant-folding';
import { pairBy, zip } from '../diff/both';
import { pairInputs } from './inputs';
import { beforeQuantization, producerOperator, scaled, scalingOf, type Scaling } from './quantized';
import { Energies } from './snr';
import { MASK_LEVEL, isFloat } from './summary';
import type { Observation, Trace } from './trace';

/** Two runs in float32 that differ only in the order of their sums are closer than this, in dB. */
export const AGREEMENT = 80;
/** Samples that are further apart than this, in dB, are no sign of a common meaning. */
const MIN_LIKENESS = 3;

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
}

/**
 * Pairs values by name, and the rest by their elements. At one precision, a value goes with whichever
 * is closest, since exporters reuse names. Across precisions none need be close, so each of a pair
 * must be the other's closest.
 */
export function* pairValues(
  trace: Trace,
  reference: Trace,
  isSamePrecision: boolean,
): Job<ValuePair[]> {
  const ours = yield* subJob(comparandsOf(trace), 0, 0.2);
  const theirs = yield* subJob(comparandsOf(reference), 0.2, 0.4);
  const namesakeOf = namesakeFinder(trace.model, reference.model, theirs);
  const named = new Map(ours.map((each) => [each, namesakeOf(each)]));
  const taken = new Set(named.values());
  const byLayout = (all: readonly Comparand[]): Map<string, Comparand[]> =>
    groupBy(all, ({ isReal, layout }) => (isReal ? layout : undefined));
  const candidates = byLayout(theirs.filter((each) => isSamePrecision || !taken.has(each)));
  const rivals = byLayout(ours.filter((each) => !named.get(each)));

  function pairOf(own: Comparand): ValuePair[] {
    const namesake = named.get(own);
    const byName = namesake ? [{ ours: own, theirs: namesake, isNamed: true }] : [];
    const isSettled = namesake && (!isSamePrecision || likeness(own, namesake) >= AGREEMENT);
    if (trace.model === reference.model || !own.isReal || isSettled) return byName;
    const closest = closestTo(own, candidates.get(own.layout));
    const isEnd = trace.model.graphs[trace.model.mainGraph].outputs.includes(own.value.id);
    if (!closest || (namesake && (isEnd || likeness(own, closest) < AGREEMENT))) return byName;
    const rival = isSamePrecision ? own : closestTo(closest, rivals.get(own.layout));
    const isMutual = rival && likeness(own, closest) >= likeness(rival, closest);
    const isLike = isMutual && likeness(own, closest) >= MIN_LIKENESS;
    return isLike ? [{ ours: own, theirs: closest, isNamed: false }] : [];
  }
  return (yield* subJob(mapping(ours, pairOf), 0.4, 1)).flat();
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
    const layout = shape.filter((size) => size !== 1).join();
    const isReal = isFloat(observation) || scaling !== undefined;
    return [{ value, observation, scaling, isReal, layout, fingerprint }];
  });
  return found.flat();
}

function namesakeFinder(
  model: Model,
  other: Model,
  theirs: readonly Comparand[],
): (own: Comparand) => Comparand | undefined {
  const byId = new Map(theirs.map((each) => [each.value.id, each]));
  const byName = new Map(
    theirs.flatMap((each) => namesOf(other, each).map((name) => [name, each] as const)),
  );
  const ends = new Map<ValueId, ValueId>(
    [...pairInputs(model, other), ...pairOutputs(model, other)].map(([a, b]) => [a.id, b.id]),
  );
  return (own) => {
    const { id } = own.value;
    const partner = model === other ? id : ends.get(id);
    const found =
      partner === undefined
        ? namesOf(model, own).map((name) => byName.get(name))
        : [byId.get(partner)];
    return found.find((each) => each && linesUp(own, each));
  };
}

/** The end of a quantized unit goes by the name of its operation's result too. */
function namesOf(model: Model, { value, scaling }: Comparand): string[] {
  if (scaling) return [value.name.replace(/_quantized$/, '')];
  const original = beforeQuantization(model, value);
  return original?.origin === 'result' ? [value.name, original.name] : [value.name];
}

function pairOutputs(...models: [Model, Model]): (readonly [Value, Value])[] {
  const [first, second] = models.map(({ graphs, mainGraph, values }) =>
    graphs[mainGraph].outputs.map((id) => values[id]),
  );
  const { pairs, rest } = pairBy([first, second], ({ name }) => name);
  return rest[0].length === rest[1].length ? [...pairs, ...zip(rest)] : pairs;
}

/** Devices often write their tensors flat. */
function linesUp(a: Comparand, b: Comparand): boolean {
  const [first, second] = [a.observation.shape, b.observation.shape];
  const isFlat = first.length === 1 || second.length === 1;
  return a.layout === b.layout || (isFlat && elementCount(first) === elementCount(second));
}

function likeness(own: Comparand, other: Comparand): number {
  return new Energies().add(other.fingerprint, own.fingerprint).ratio;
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
