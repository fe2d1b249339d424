import type { Job } from '../../contract/job';
import { subJob } from '../../model/job';
import type { Model } from '../../model/model';
import type { Inference } from '../../model/typing';
import type { Validation, Violation } from '../../model/validation';
import { cycles } from './cycles';
import { worstFirst, type Finding } from './finding';
import { loadingFindings, loadingOf } from './loading';
import type { Supported } from './supported';
import { deadOperations, unusedValues } from './unused';
import {
  duplicateValues,
  fixedSymbols,
  operatorErrors,
  readerWarnings,
  typeConflicts,
  undefinedValues,
} from './violations';
import { excusingUncalled, unsupportedOperators, reportViolations } from './violations';
import { knownDataErrors } from './weights';

export { uncheckedParts } from './coverage';
export { worstFirst, type Finding } from './finding';
export { checkTarget, targetsOf, type TargetCheck } from './targets';
export { checkWeights } from './weights';
export { parseSupported, unsupportedOperations, type Supported } from './supported';

const NOT_VALIDATED: Validation = { violations: [], uncalledGraphs: new Set() };

/** The rules that read no weight's data. The worst findings come first. */
export function* checkStructure(
  model: Model,
  inference: Inference,
  supported?: Supported,
): Job<Finding[]> {
  const duplicated = yield* subJob(duplicateValues(model), 0, 0.1);
  const errors = [undefinedValues(model), duplicated, knownDataErrors(model)].flat();
  const cyclic = yield* subJob(cycles(model), 0.1, 0.3);
  const { violations, uncalledGraphs } = model.validate
    ? yield* subJob(model.validate(model, inference), 0.3, 0.7)
    : NOT_VALIDATED;
  // A cycle has no right order, and a conflict of types says already that a type is wrong.
  const mistyped = new Set<unknown>(
    inference.conflicts
      .filter(({ kind, isWithStoredType }) => kind === 'type' && !isWithStoredType)
      .map(({ operation }) => model.operations[operation]),
  );
  const isRepeat = ({ kind, place }: Violation): boolean =>
    kind === 'order'
      ? cyclic.length > 0
      : (kind === 'element-type' || kind === 'type-conflict') && mistyped.has(place);
  const findings = [
    loadingFindings(yield* subJob(loadingOf(model)(), 0.7, 0.7)),
    errors,
    cyclic,
    reportViolations(violations.filter((violation) => !isRepeat(violation))),
    typeConflicts(model, inference),
    fixedSymbols(model, inference),
    operatorErrors(model),
    supported ? unsupportedOperators(model, supported) : [],
    readerWarnings(model, errors),
    yield* subJob(deadOperations(model), 0.7, 1),
    unusedValues(model),
  ];
  return worstFirst(findings.flat().map((each) => excusingUncalled(model, uncalledGraphs, each)));
}
