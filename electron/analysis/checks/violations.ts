// Where a model breaks the rules of its format, such as the schemas of its operators.
import { THE_MODEL } from '../../contract/element';
import { counted } from '../../contract/wording';
import type { GraphId, Model } from '../../model/model';
import type { Violation } from '../../model/validation';
import { findingAt, groupsOf, namesOf, type Finding, type Rule } from './finding';

const RULES: Record<Violation['kind'], Omit<Rule, 'severity'>> = {
  attribute: {
    rule: 'invalid-attribute',
    advice: 'Write the node as its operator is defined at the imported opset, or export it again.',
  },
  'argument-count': {
    rule: 'argument-count',
    advice: 'If the opset was changed by hand, convert the model instead, or export it again.',
  },
  'element-type': {
    rule: 'type-not-allowed',
    advice: 'Cast the value to a type that the operator takes at this opset.',
  },
  interface: {
    rule: 'graph-interface',
    advice: 'Declare the inputs and outputs of the graph as they are passed and read.',
  },
  'duplicate-name': {
    rule: 'duplicate-node-name',
    advice: 'Give each node a name of its own, or none.',
  },
  'shadowed-name': {
    rule: 'duplicate-value',
    advice: 'Give the value in the subgraph a name of its own.',
  },
  order: {
    rule: 'node-order',
    advice: 'Sort the nodes topologically.',
  },
  'not-imported': {
    rule: 'opset-not-imported',
    advice: "Add the domain and its version to the model's opset imports.",
  },
  version: {
    rule: 'version-missing',
    advice: 'State the version that the model was written for, or export it again.',
  },
};

/** One finding for each cause. */
export function reportViolations(violations: readonly Violation[]): Finding[] {
  return groupsOf(violations, ({ message, isTolerated }) => `${!isTolerated} ${message}`).map(
    (alike) => {
      const [{ kind, message, isTolerated }] = alike;
      const places = [...new Set(alike.flatMap(({ place }) => place ?? []))];
      const rule: Rule = { ...RULES[kind], severity: isTolerated ? 'warning' : 'error' };
      if (places.length === 0)
        return { ...rule, element: THE_MODEL, others: [], message: `${message}.` };
      const where = kind === 'duplicate-name' ? counted(places.length, 'node') : namesOf(places);
      return findingAt(places, rule, `${message} (${where}).`);
    },
  );
}

/** Downgrades violations in functions that nothing calls, since they keep no model from running. */
export function excusingUncalled(
  { operations, values }: Model,
  uncalled: ReadonlySet<GraphId>,
  finding: Finding,
): Finding {
  const isUncalled = [finding.element, ...finding.others].every(
    ({ kind, id }) =>
      (kind === 'operation' && uncalled.has(operations[id].graph)) ||
      (kind === 'value' && uncalled.has(values[id].graph)),
  );
  return isUncalled && finding.severity === 'error' ? { ...finding, severity: 'warning' } : finding;
}
