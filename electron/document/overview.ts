import { countOperators } from '../analysis/census';
import type { Overview } from '../contract/document-api';
import type { Model } from '../model/model';
import type { FileFacts } from './details/details';

/** The figures that the status bar and the list of operators show. */
export function describeModel(
  model: Model,
  file: FileFacts,
): Omit<Overview, 'firstView' | 'firstTree'> {
  return {
    name: file.name,
    formatLabel: model.formatLabel,
    operations: model.operations.length,
    constants: model.operations.filter(({ operator }) => operator.trait === 'constant').length,
    warnings: model.warnings.length,
    operators: countOperators(model),
  };
}
