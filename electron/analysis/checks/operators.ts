// Operators that the model may not use, or that a runtime lacks.
import { counted } from '../../contract/wording';
import type { Model, Operation } from '../../model/model';
import type { OperatorError } from '../../model/operator';
import { findingAt, groupsOf, type Finding, type Rule } from './finding';
import { domainOf, unsupportedOperations, type Supported } from './supported';

const RULES: Record<OperatorError['kind'], Rule> = {
  'too-new': {
    rule: 'operator-outside-opset',
    severity: 'error',
    advice: 'Export the model for an opset that has the operator.',
  },
  unknown: {
    rule: 'unknown-operator',
    severity: 'error',
    advice: 'Check the spelling. A custom operator needs a domain of its own.',
  },
  deprecated: {
    rule: 'deprecated-operator',
    severity: 'error',
    advice: 'Replace it with its successor, or export the model for an opset that still has it.',
  },
  'not-imported': {
    rule: 'opset-not-imported',
    severity: 'error',
    advice: "Add the domain and its version to the model's opset imports.",
  },
};

const UNSUPPORTED: Rule = {
  rule: 'unsupported-operator',
  severity: 'error',
  advice: 'Rewrite it with supported operators, or give the runtime a kernel for it.',
};

export function operatorErrors({ operations }: Model): Finding[] {
  const invalid = operations.filter(({ operator }) => operator.error);
  return groupsOf(invalid, reasonOf).flatMap((uses) => {
    const { error } = uses[0].operator;
    if (!error) return [];
    const rule: Rule = { ...RULES[error.kind], ...(error.isTolerated && { severity: 'warning' }) };
    return findingAt(uses, rule, `${error.message} (${times(uses)}).`);
  });
}

/** A missing import is one cause, whichever of the domain's operators are used. */
function reasonOf({ operator }: Operation): string | undefined {
  return operator.error?.kind === 'not-imported' ? domainOf(operator) : operator.error?.message;
}

export function unsupportedOperators(model: Model, supported: Supported): Finding[] {
  const lacking = unsupportedOperations(model, supported);
  return groupsOf(lacking, ({ operator }) => operator.name).map((uses) => {
    const message = `${uses[0].operator.name} is not among the supported operators (${times(uses)}).`;
    return findingAt(uses, UNSUPPORTED, message);
  });
}

function times(uses: readonly Operation[]): string {
  return counted(uses.length, 'operation');
}
