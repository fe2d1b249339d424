import type { Model } from '../../model/model';
import type { Conflict } from '../../model/typing';
import { findingAt, namesOf, type Finding, type Rule } from './finding';

const RULES: Record<Conflict['kind'], Rule> = {
  shape: {
    rule: 'shape-conflict',
    severity: 'error',
    advice: 'Check the sizes of the inputs, and trace the operands back to where they part.',
  },
  type: {
    rule: 'type-conflict',
    severity: 'error',
    advice: 'Cast the operands to one element type.',
  },
};

const STALE: Rule = {
  rule: 'stored-type-conflict',
  severity: 'warning',
  advice: 'The stored type is stale. Remove the stored types, or infer them again.',
};

export function typeConflicts({ operations }: Model, conflicts: readonly Conflict[]): Finding[] {
  return conflicts.map(({ operation: id, kind, message, isWithStoredType }) => {
    const { name, operator } = operations[id];
    const subject = name ? `${operator.name} ${namesOf([operations[id]])}` : operator.name;
    const rule = isWithStoredType ? STALE : RULES[kind];
    return findingAt([operations[id]], rule, `In ${subject}, ${message}.`);
  });
}
