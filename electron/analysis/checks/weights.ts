// The rules on weights: data that cannot be read, is not finite, or is stored twice.
import type { Job } from '../../contract/job';
import { counted, formatBytes } from '../../contract/wording';
import { InputError, type DataErrorKind } from '../../io/input-error';
import { sha256 } from '../../io/sha256';
import { mapJobs } from '../../model/job';
import type { Model, Operation, Value } from '../../model/model';
import { eachChunk } from '../../model/tensor/chunks';
import { storedSize } from '../../model/tensor/derived';
import { elementCount, type Elements } from '../../model/tensor/tensor';
import { hasData, isExpanded, type ValueWithData } from '../weights/stored';
import { findingAt, groupsOf, namesOf, worstFirst, type Finding } from './finding';
import { RULES, type Rule } from './rules';

/** The rules that read all weights, in one pass. It repeats nothing that `checkStructure` finds. */
export function* checkWeights(model: Model): Job<Finding[]> {
  const values = storedOnce(model);
  const hashed = possibleDuplicates(values);
  const scans: Scan[] = [];
  const errors: DataError[] = [];
  yield* mapJobs(
    values,
    ({ tensor }) => elementCount(tensor.shape) + 1,
    function* (value) {
      try {
        scans.push(yield* scan(value, hashed.has(value)));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        errors.push({ value, kind: error.kind, reason: error.message });
      }
    },
  );
  return worstFirst([
    ...reportDataErrors(errors),
    ...nonFinite(model, scans),
    ...duplicates(scans),
  ]);
}

/** Each stored tensor once: one of the values that share bytes, and an expanded one's parts. */
function storedOnce(model: Model): ValueWithData[] {
  const readable = model.values
    .filter(hasData)
    .filter((value) => !value.tensor.error && !isExpanded(model, value));
  return groupsOf(readable, ({ tensor }) => tensor.place ?? tensor).map(([first]) => first);
}

/** The result of one pass over a tensor's data. */
interface Scan {
  readonly value: ValueWithData;
  readonly nans: number;
  readonly infinities: number;
  /** A hash of the elements, if one was asked for. */
  readonly digest: string | undefined;
}

/** Throws an `InputError` if the data cannot be read. */
function* scan(value: ValueWithData, isHashed: boolean): Job<Scan> {
  const hash = isHashed ? sha256() : undefined;
  let [nans, infinities] = [0, 0];
  yield* eachChunk(value.tensor, (elements) => {
    hash?.update(bytesOf(elements));
    if (!(elements instanceof Float64Array) || isAllFinite(elements)) return;
    for (const number of elements) {
      if (Number.isNaN(number)) nans++;
      else if (!Number.isFinite(number)) infinities++;
    }
  });
  return { value, nans, infinities, digest: hash?.digest('base64') };
}

function isAllFinite(numbers: Float64Array): boolean {
  for (let i = 0; i < numbers.length; i++) if (!Number.isFinite(numbers[i])) return false;
  return true;
}

function bytesOf(elements: Elements): string | Uint8Array {
  if (Array.isArray(elements)) return JSON.stringify(elements);
  return new Uint8Array(elements.buffer, elements.byteOffset, elements.byteLength);
}

interface DataError {
  readonly value: Value;
  readonly kind: DataErrorKind | undefined;
  /** A clause. */
  readonly reason: string;
}

const BY_DATA_ERROR: Record<DataErrorKind, Rule> = {
  'missing-file': RULES['external-data-missing'],
  'escaping-file': RULES['external-data-outside'],
  'short-file': RULES['external-data-short'],
  length: RULES['data-length'],
  'element-type': RULES['unknown-element-type'],
  encoding: RULES['data-not-checked'],
  'left-out': RULES['data-left-out'],
};

/** The errors that show without reading any data. An expanded weight has those of its parts. */
export function knownDataErrors(model: Model): Finding[] {
  const errors = model.values.filter(hasData).flatMap((value): DataError[] => {
    const { error, errorKind } = value.tensor;
    return error && !isExpanded(model, value) ? [{ value, kind: errorKind, reason: error }] : [];
  });
  return reportDataErrors(errors);
}

/** One finding for each cause. A file that is cut off lacks another amount for each tensor. */
function reportDataErrors(errors: readonly DataError[]): Finding[] {
  return groupsOf(errors, ({ kind, reason }) => (kind === 'short-file' ? kind : reason)).map(
    (alike) => {
      const [{ kind, reason }] = alike;
      const values = alike.map(({ value }) => value);
      const names = namesOf(values);
      const subject = values.length > 1 ? `${counted(values.length, 'weight')} (${names})` : names;
      const message = `The data of ${subject} cannot be read: ${reason}.`;
      return findingAt(values, kind ? BY_DATA_ERROR[kind] : RULES['unreadable-data'], message);
    },
  );
}

function nonFinite(model: Model, scans: readonly Scan[]): Finding[] {
  const affected = scans.filter(({ nans, infinities }) => nans + infinities > 0);
  const ruleOf = (scanned: Scan): Rule =>
    looksMeant(model, scanned) ? RULES['non-finite-constant'] : RULES['non-finite'];
  return groupsOf(affected, ruleOf).map((alike) => {
    const values = alike.map(({ value }) => value);
    const total = (kind: 'nans' | 'infinities'): number =>
      alike.reduce((sum, each) => sum + each[kind], 0);
    const counts = [
      total('nans') > 0 && counted(total('nans'), 'NaN'),
      total('infinities') > 0 && counted(total('infinities'), 'infinity', 'infinities'),
    ];
    const held = counts.filter(Boolean).join(' and ');
    const message =
      values.length === 1
        ? `${namesOf(values)} holds ${held}.`
        : `${counted(values.length, 'tensor')} hold ${held}: ${namesOf(values)}.`;
    return findingAt(values, ruleOf(alike[0]), message);
  });
}

/** A lone NaN among the constants is a fill value. Infinities serve as masks and as bounds. */
function looksMeant(model: Model, { value, nans }: Scan): boolean {
  const isLoneConstant =
    value.origin !== 'weight' && value.tensor?.shape.every((size) => size === 1);
  return (nans === 0 || isLoneConstant === true) && !feedsLayer(model, value);
}

/** Through casts and the like. An attention operator is no layer here, since it takes masks. */
function feedsLayer({ operations, values }: Model, start: Value): boolean {
  const reached = new Set([start]);
  // The set grows while it is gone through.
  for (const { users } of reached) {
    for (const { operator, outputs } of users.map((id): Operation => operations[id])) {
      if (operator.kind === 'layer' || operator.kind === 'normalization') return true;
      if (operator.trait !== 'converts' && operator.trait !== 'constant') continue;
      for (const id of outputs) if (values[id]) reached.add(values[id]);
    }
  }
  return false;
}

/** Smaller tensors are often alike, and sharing them saves next to nothing. */
const MIN_BYTES = 1024;

function formOf({ tensor }: ValueWithData): string {
  return `${tensor.elementType} ${tensor.shape.join()}`;
}

/** The tensors that have the type and shape of another. Only they need hashing. */
function possibleDuplicates(values: readonly ValueWithData[]): Set<ValueWithData> {
  const large = values.filter(({ tensor }) => storedSize([tensor]) >= MIN_BYTES);
  return new Set(
    groupsOf(large, formOf)
      .filter(({ length }) => length > 1)
      .flat(),
  );
}

/** The sets of equal tensors, those that waste the most first. */
function duplicates(scans: readonly Scan[]): Finding[] {
  const waste = ([, ...copies]: ValueWithData[]): number =>
    storedSize(copies.map(({ tensor }) => tensor));
  const hashed = scans.filter(({ digest }) => digest);
  return groupsOf(hashed, ({ value, digest }) => `${formOf(value)} ${digest}`)
    .filter(({ length }) => length > 1)
    .map((equal) => equal.map(({ value }) => value))
    .sort((a, b) => waste(b) - waste(a))
    .map((equal) => {
      const subject = `${counted(equal.length, 'weight')} are equal`;
      const message = `${subject}, which wastes ${formatBytes(waste(equal))}: ${namesOf(equal)}.`;
      return findingAt(equal, RULES['duplicate-weight'], message);
    });
}
