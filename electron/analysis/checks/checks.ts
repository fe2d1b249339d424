import type { Job } from '../../contract/job';
import { InputError } from '../../io/input-error';
import { partOf } from '../../model/job';
import type { Model } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import type { Inference } from '../../model/typing';
import type { Validation, Violation } from '../../model/validation';
import { hasData, isExpanded, type ValueWithData } from '../weights/stored';
import { typeConflicts } from './conflicts';
import { cycles } from './cycles';
import { knownDataErrors, reportDataErrors, type DataError } from './data-errors';
import { duplicateValues, undefinedValues } from './definitions';
import { duplicates, possibleDuplicates } from './duplicates';
import { groupsOf, worstFirst, type Finding } from './finding';
import { nonFinite, type Scanned } from './non-finite';
import { operatorErrors, unsupportedOperators } from './operators';
import { readerWarnings } from './reading';
import { scan } from './scan';
import type { Supported } from './supported';
import { deadOperations, unusedValues } from './unused';
import { excusingUncalled, reportViolations } from './violations';

export { uncheckedParts } from './coverage';
export { worstFirst, type Finding, type Severity } from './finding';
export { parseSupported, unsupportedOperations, type Supported } from './supported';

const NOT_VALIDATED: Validation = { violations: [], uncalledGraphs: new Set() };

/** The rules that read no weight's data. The worst findings come first. */
export function* checkStructure(
  model: Model,
  inference: Inference,
  supported?: Supported,
): Job<Finding[]> {
  const duplicated = yield* partOf(duplicateValues(model), 0, 0.1);
  const errors = [undefinedValues(model), duplicated, knownDataErrors(model)].flat();
  const cyclic = yield* partOf(cycles(model), 0.1, 0.3);
  const { violations, uncalledGraphs } = model.validate
    ? yield* partOf(model.validate(model, inference), 0.3, 0.7)
    : NOT_VALIDATED;
  // A cycle has no right order, and a conflict of types says already that a type is wrong.
  const mistyped = new Set<unknown>(
    inference.conflicts
      .filter(({ kind, isWithStoredType }) => kind === 'type' && !isWithStoredType)
      .map(({ operation }) => model.operations[operation]),
  );
  const isRepeat = ({ kind, place }: Violation): boolean =>
    kind === 'order' ? cyclic.length > 0 : kind === 'element-type' && mistyped.has(place);
  const findings = [
    errors,
    cyclic,
    reportViolations(violations.filter((violation) => !isRepeat(violation))),
    typeConflicts(model, inference),
    operatorErrors(model),
    supported ? unsupportedOperators(model, supported) : [],
    readerWarnings(model, errors),
    yield* partOf(deadOperations(model), 0.7, 1),
    unusedValues(model),
  ];
  return worstFirst(findings.flat().map((each) => excusingUncalled(model, uncalledGraphs, each)));
}

/** The rules that read all weights, in one pass. It repeats nothing that `checkStructure` finds. */
export function* checkWeights(model: Model): Job<Finding[]> {
  const values = storedOnce(model);
  const hashed = possibleDuplicates(values);
  const sizeOf = ({ tensor }: ValueWithData): number => elementCount(tensor.shape) + 1;
  const total = values.reduce((sum, value) => sum + sizeOf(value), 0);

  const scans: Scanned[] = [];
  const digests = new Map<ValueWithData, string>();
  const errors: DataError[] = [];
  let done = 0;
  for (const value of values) {
    const from = done / total;
    done += sizeOf(value);
    yield from;
    try {
      const found = yield* partOf(scan(value.tensor, hashed.has(value)), from, done / total);
      scans.push({ ...found, value });
      if (found.digest) digests.set(value, found.digest);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push({ value, kind: error.kind, reason: error.message });
    }
  }
  return worstFirst([
    ...reportDataErrors(errors),
    ...nonFinite(model, scans),
    ...duplicates(digests),
  ]);
}

/** Each stored tensor once: one of the values that share bytes, and an expanded one's parts. */
function storedOnce(model: Model): ValueWithData[] {
  const readable = model.values
    .filter(hasData)
    .filter((value) => !value.tensor.error && !isExpanded(model, value));
  return groupsOf(readable, ({ tensor }) => tensor.place ?? tensor).map(([first]) => first);
}
