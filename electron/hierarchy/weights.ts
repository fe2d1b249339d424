// The weights that belong to a group, as opposed to the shapes, indexes and masks that it reads.
import { isConstantOperand } from '../model/hash';
import { NONE, type OperationId, type Value } from '../model/model';
import { elementCount } from '../model/tensor/tensor';
import type { StepRange } from './group';
import type { TopologicalOrder, GraphContext } from './topological-order';

/** The weights that a range's drawn operations read, at most converted or reshaped. */
export function weightsInBoxes(
  { context, leaves }: TopologicalOrder,
  { start, end }: StepRange,
): Set<Value> {
  const ids = leaves.subarray(start, end);
  const { model } = context;
  return new Set(
    model.isWeightsOnly ? Array.from(ids, (id) => model.values[id]) : weightsReadBy(context, ids),
  );
}

/** The weights that hidden operations work on. */
export function weightsOfHidden(context: GraphContext, ids: readonly OperationId[]): Value[] {
  const usesWeights = (id: OperationId): boolean => {
    const { trait, kind } = context.model.columns.operatorOf(id);
    // A weight that is only measured is not used, and a scale is part of how one is stored.
    return trait !== 'reads-shape' && kind !== 'quantization';
  };
  const read = weightsReadBy(context, ids.filter(usesWeights));
  // Arithmetic on shapes is full of tables of indexes.
  return read.filter(({ layout }) => layout?.elementType !== 'int32');
}

export function weightsReadBy(
  { model, visibility }: GraphContext,
  ids: Iterable<OperationId>,
): Value[] {
  const { starts, items } = model.columns.inputs;
  const weights: Value[] = [];
  for (const id of ids) {
    for (let at = starts[id]; at < starts[id + 1]; at++) {
      const stored = visibility.weightBehind(items[at]);
      if (stored !== NONE && isLearned(model.values[stored])) weights.push(model.values[stored]);
    }
  }
  return weights;
}

function isLearned(value: Value): boolean {
  const { elementType, shape = [] } = value.layout ?? {};
  const isNumeric = elementType !== 'int64' && elementType !== 'bool' && elementType !== 'string';
  return isNumeric && elementCount(shape) > 1 && !isConstantOperand(value);
}
