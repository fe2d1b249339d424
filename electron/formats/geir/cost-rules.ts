import { ELEMENT_TYPES } from '../../model/element-type';
import type { RunRules, Model, OperationId, Value, ParameterRules } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { findTraining, isOptimizerState } from '../../semantics/training';
import { findSwitchRegions } from '../control/switches';
import { tripCount } from '../control/trip-count';
import { callOf, originOf } from './facts';

export const parameterRules: ParameterRules = {
  // Compiled weights are padded for the chip.
  countIn(_, value) {
    const sizes = untiledSizes(value);
    return sizes && elementCount(sizes);
  },
  countUnstored: countVariables,
  // A fused kernel also takes the weights of its later parts, such as a PRelu's slopes.
  isFusedOperand({ values }, operation, position) {
    const type = values[operation.inputs[position]].layout?.elementType;
    return !!type && ELEMENT_TYPES[type].family === 'float' && !!callOf(operation)?.isFused;
  },
};

export const runRules: RunRules = { findTraining, tripCount, findRegions: findSwitchRegions };

/** A graph for training has variables, whose values are in no file. */
function countVariables({ operations, values }: Model): Map<OperationId, number> {
  const counts = new Map<OperationId, number>();
  const named = new Set<string>();
  for (const { id, name, operator, outputs } of operations) {
    if (!/^Variable(V2)?$/.test(operator.name) || isOptimizerState(name) || named.has(name))
      continue;
    named.add(name);
    const value: Value | undefined = values[outputs[0]];
    const shape = value?.type?.kind === 'tensor' ? value.type.shape : undefined;
    const sizes = (value && untiledSizes(value)) ?? shape?.map((size) => Number(size ?? NaN));
    counts.set(id, elementCount(sizes ?? [NaN]));
  }
  return counts;
}

export function untiledSizes(value: Value): readonly number[] | undefined {
  const shape = originOf(value)?.shape;
  return shape?.every((size) => typeof size === 'number') ? shape : undefined;
}
