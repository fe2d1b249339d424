import { countOperators, isConstant, isListed, takeCensus } from '../../analysis/census';
import type { Overview } from '../../contract/document-api';
import { canBeConverted, canBeCut } from '../../export/models';
import type { Model } from '../../model/model';
import type { FileFacts } from './inspector/details';

/** The figures that the status bar and the list of operators show. */
export function describeModel(model: Model, file: FileFacts): Omit<Overview, 'firstTree'> {
  // What is inside delegates can be browsed like the rest, so here it counts with the rest.
  const operations = model.operations.filter(isListed);
  return {
    name: file.name,
    formatLabel: model.formatLabel,
    operations: operations.length,
    delegated: takeCensus(model).delegated.length,
    constants: operations.filter(isConstant).length,
    tensors: model.isWeightsOnly ? model.values.length : undefined,
    warnings: model.warnings.length,
    operators: countOperators({ operations }),
    canBeCut: canBeCut(model),
    canBeConverted: canBeConverted(model),
  };
}
