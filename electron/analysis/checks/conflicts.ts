import type { Model } from '../../model/model';
import type { Conflict, Inference } from '../../model/typing';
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

const CONDITIONAL: Rule = {
  rule: 'conditional-shape-conflict',
  severity: 'info',
  advice:
    'It lies in a branch or a loop that need not run. Make sure that it does not at these sizes.',
};

export function typeConflicts({ operations }: Model, inference: Inference): Finding[] {
  const { conflicts, conditionalConflicts = [] } = inference;
  return [...conflicts, ...conditionalConflicts].map((conflict) => {
    const { operation: id, message } = conflict;
    const { name, operator } = operations[id];
    const subject = name ? `${operator.name} ${namesOf([operations[id]])}` : operator.name;
    return findingAt([operations[id]], ruleFor(conflict), `In ${subject}, ${message}.`);
  });
}

function ruleFor({ kind, isWithStoredType, isEnforced, isConditional }: Conflict): Rule {
  if (isWithStoredType) return isEnforced ? { ...STALE, severity: 'error' } : STALE;
  return isConditional ? CONDITIONAL : RULES[kind];
}
