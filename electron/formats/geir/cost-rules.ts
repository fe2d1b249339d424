import type { RunRules } from '../../model/cost-rules';
import type { Model, OperationId, Value } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { findSwitchRegions } from '../control/switches';
import { countRounds } from '../control/while-loops';
import { parameterRulesWith } from '../parameters/rules';
import { findTraining, isOptimizerState } from '../parameters/training';
import { untiledSizes } from './macs';

export const parameterRules = parameterRulesWith({
  // Compiled weights are padded for the chip.
  countIn(_, value) {
    const sizes = untiledSizes(value);
    return sizes && elementCount(sizes);
  },
  countUnstored: countVariables,
});

export const runRules: RunRules = { findTraining, countRounds, findRegions: findSwitchRegions };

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
