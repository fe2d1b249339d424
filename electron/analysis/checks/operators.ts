// Operators that the model may not use, or that a runtime lacks.
import { counted } from '../../contract/wording';
import type { Model, Operation } from '../../model/model';
import type { OperatorFault } from '../../model/operator';
import { findingAt, groupsOf, type Finding, type Rule } from './finding';
import { domainOf, unsupportedOperations, type Supported } from './supported';

const RULES: Record<OperatorFault['kind'], Rule> = {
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

export function operatorFaults({ operations }: Model): Finding[] {
  const faulty = operations.filter(({ operator }) => operator.fault);
  return groupsOf(faulty, causeOf).flatMap((uses) => {
    const { fault } = uses[0].operator;
    if (!fault) return [];
    const rule: Rule = { ...RULES[fault.kind], ...(fault.isTolerated && { severity: 'warning' }) };
    return findingAt(uses, rule, `${fault.message} (${times(uses)}).`);
  });
}

/** A missing import is one cause, whichever of the domain's operators are used. */
function causeOf({ operator }: Operation): string | undefined {
  return operator.fault?.kind === 'not-imported' ? domainOf(operator) : operator.fault?.message;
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
