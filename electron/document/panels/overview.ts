import { countOperators } from '../../analysis/operator-counts';
import type { Overview } from '../../contract/document-api';
import { canBeConverted, canBeCut } from '../../export/models';
import type { Model } from '../../model/model';
import type { FileFacts } from '../open/read';

/** The figures that the status bar and the list of operators show. */
export function describeModel(model: Model, file: FileFacts): Omit<Overview, 'firstTree'> {
  // Operations inside delegates can be browsed like the rest, so here they count with the rest.
  const { all, delegated } = countOperators(model);
  return {
    name: file.name,
    formatLabel: model.formatLabel,
    ...all,
    delegated: delegated.operations,
    tensors: model.isWeightsOnly ? model.values.length : undefined,
    warnings: model.warnings.length,
    canBeCut: canBeCut(model),
    canBeConverted: canBeConverted(model),
  };
}
