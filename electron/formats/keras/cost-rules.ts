// Every weight of a layer is a parameter, but for the scales of a quantized one.
import type { Operation, OperationId, ParameterRules } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';
import type { Layer } from './network';
import { operatorOf } from './operators';
import { rolesOf } from './roles';
import { quantizationOf } from './serialized';
import { UNPACKED_QUANTIZATIONS, type Weights } from './weights';

/** The paths under which Keras 3 keeps what only training needs. */
const TRAINING_STATE =
  /(^|[/\\])(optimizer|_?(compiled?_)?(metrics|loss)(_tracker)?|_?(seed_)?generator)[/\\]/;

const WITH_WEIGHTS = ['layer', 'attention', 'normalization', 'other'];

export function isTrainingState({ name }: Tensor): boolean {
  return TRAINING_STATE.test(name);
}

/** The tensors that count as something else than their elements; NaN for packed ones. */
export function parameterCounts(
  byLayer: Weights['byLayer'],
  ofTraining: readonly Tensor[],
): Map<Tensor | undefined, number> {
  const counts = new Map<Tensor | undefined, number>(ofTraining.map((tensor) => [tensor, 0]));
  for (const [{ className, config, json }, weights] of byLayer) {
    // This wrapper saves the kernel of its layer once more.
    const copy = className === 'SpectralNormalization' && weights.find(({ role }) => role === '0');
    if (copy) counts.set(copy.tensor, 0);
    const quantization = quantizationOf(config);
    if (!quantization || rolesOf(json).length === 0) continue;
    for (const { role, tensor } of weights) {
      if (!UNPACKED_QUANTIZATIONS.includes(quantization)) counts.set(tensor, NaN);
      else if (/\d$/.test(role)) counts.set(tensor, 0);
    }
  }
  return counts;
}

/** The operations whose layers have weights, or may have, that the file does not hold. */
export function lackingWeights(
  layers: readonly Layer[],
  byLayer: Weights['byLayer'],
  isComplete: boolean,
): OperationId[] {
  const mayHave = (layer: Layer): boolean => WITH_WEIGHTS.includes(operatorOf(layer).kind);
  const lacks = (layer: Layer): boolean =>
    !byLayer.has(layer) && (rolesOf(layer.json).length > 0 || (!isComplete && mayHave(layer)));
  return [...layers.keys()].filter((id) => lacks(layers[id]));
}

export function parameterRulesOf(
  weights: ReadonlyMap<Tensor, unknown>,
  counts: ReadonlyMap<Tensor | undefined, number>,
  lacking: readonly OperationId[],
): ParameterRules {
  const isWeight = (tensor?: Tensor): boolean => tensor !== undefined && weights.has(tensor);
  return {
    hasVariables: true,
    isFusedOperand: ({ values }, { inputs }: Operation, position) =>
      isWeight(values[inputs[position]].tensor),
    countIn: (_, { tensor, users }) =>
      counts.get(tensor) ?? (users.length > 0 && !isWeight(tensor) ? 0 : undefined),
    countUnstored: () => new Map(lacking.map((id) => [id, NaN])),
  };
}
