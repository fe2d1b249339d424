// Where a model breaks the rules of its format, or uses operators that a runtime lacks.
import { THE_MODEL, elementKey } from '../../contract/element';
import { counted } from '../../contract/wording';
import type { Job } from '../../model/job';
import type { Model, Warning, Operation, GraphId } from '../../model/model';
import { namesakesAmong } from '../../model/names';
import type { OperatorError } from '../../model/operator';
import type { Conflict, Inference } from '../../model/typing';
import type { Violation } from '../../model/validation';
import { findingAt, namesOf, groupsOf, type Finding } from './finding';
import { toleratedIf, RULES, type Rule } from './rules';
import { domainOf, unsupportedOperations, type Supported } from './supported';

const BY_VIOLATION: Record<Violation['kind'], Rule> = {
  attribute: RULES['invalid-attribute'],
  'missing-parameter': RULES['missing-parameter'],
  'omitted-default': {
    ...RULES['missing-parameter'],
    severity: 'info',
    advice: "The format's converter always writes it. Pass it if the model does not load.",
  },
  'argument-count': RULES['argument-count'],
  'element-type': RULES['type-not-allowed'],
  'type-conflict': RULES['type-conflict'],
  'unknown-operator': {
    ...RULES['unknown-operator'],
    advice: 'Check the spelling, or convert the model again.',
  },
  'newer-operator': RULES['operator-outside-opset'],
  interface: RULES['graph-interface'],
  description: RULES['interface-mismatch'],
  'placeholder-file': {
    ...RULES['external-data-missing'],
    advice: 'Run “git lfs pull” to fetch it.',
  },
  'redefined-value': RULES['duplicate-value'],
  'duplicate-name': RULES['duplicate-node-name'],
  'shadowed-name': {
    ...RULES['duplicate-value'],
    advice: 'Give the value in the subgraph a name of its own.',
  },
  order: RULES['node-order'],
  'not-imported': RULES['opset-not-imported'],
  code: RULES['embedded-code'],
  'custom-object': RULES['custom-object'],
  version: RULES['version-missing'],
};

/** One finding for each cause. */
export function reportViolations(violations: readonly Violation[]): Finding[] {
  return groupsOf(violations, ({ message, isTolerated }) => `${!isTolerated} ${message}`).map(
    (alike) => {
      const [{ kind, message, isTolerated }] = alike;
      const places = [...new Set(alike.flatMap(({ place }) => place ?? []))];
      const rule = toleratedIf(isTolerated, BY_VIOLATION[kind]);
      const isAboutName = kind === 'description' || kind === 'redefined-value';
      const isNamed = isAboutName && message.includes(namesOf(places));
      if (places.length === 0 || isNamed) return findingAt(places, rule, `${message}.`);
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

const BY_OPERATOR_ERROR: Record<OperatorError['kind'], Rule> = {
  'too-new': RULES['operator-outside-opset'],
  unknown: RULES['unknown-operator'],
  deprecated: RULES['deprecated-operator'],
  'not-imported': RULES['opset-not-imported'],
};

export function operatorErrors({ columns, operations }: Model): Finding[] {
  const invalid = columns
    .operationsWhere(({ error }) => error !== undefined)
    .map((id) => operations[id]);
  return groupsOf(invalid, reasonOf).flatMap((uses) => {
    const { error } = uses[0].operator;
    if (!error) return [];
    const rule = toleratedIf(error.isTolerated, BY_OPERATOR_ERROR[error.kind]);
    return findingAt(uses, rule, `${error.message} (${counted(uses.length, 'operation')}).`);
  });
}

/** A missing import is one cause, whichever of the domain's operators are used. */
function reasonOf({ operator }: Operation): string | undefined {
  return operator.error?.kind === 'not-imported' ? domainOf(operator) : operator.error?.message;
}

export function unsupportedOperators(model: Model, supported: Supported): Finding[] {
  const lacking = unsupportedOperations(model, supported);
  return groupsOf(lacking, ({ operator }) => operator.name).map((uses) => {
    const message = `${uses[0].operator.name} is not among the supported operators (${counted(uses.length, 'operation')}).`;
    return findingAt(uses, RULES['unsupported-operator'], message);
  });
}

export function undefinedValues({ columns, values, operations }: Model): Finding[] {
  return columns.valuesOfOrigin('undefined').map((id) => {
    const value = values[id];
    const readers = value.users.map((user) => operations[user]);
    const use = readers.length > 0 ? `read by ${namesOf(readers)}` : 'an output';
    return findingAt(
      [value],
      RULES['undefined-value'],
      `“${value.name}” is ${use}, but nothing defines it.`,
    );
  });
}

export function* duplicateValues({ values, operations, definesNamesOnce }: Model): Job<Finding[]> {
  if (!definesNamesOnce) return [];
  return (yield* namesakesAmong(values))
    .flatMap((inAnyGraph) => groupsOf(inAnyGraph, ({ graph }) => graph))
    .filter((namesakes) => namesakes.length > 1)
    .map((namesakes) => {
      const producers = namesakes.flatMap(({ producer }) => operations[producer] ?? []);
      const among = producers.length < namesakes.length ? 'among others ' : '';
      const by = producers.length > 0 ? `, ${among}by ${namesOf(producers)}` : '';
      const message = `“${namesakes[0].name}” is defined ${namesakes.length} times${by}.`;
      // ONNX Runtime loads a model whose constants share a name, and takes the last of them.
      const areStored = namesakes.every(({ tensor }) => tensor !== undefined);
      return findingAt(namesakes, toleratedIf(areStored, RULES['duplicate-value']), message);
    });
}

export function typeConflicts({ operations }: Model, inference: Inference): Finding[] {
  const { conflicts, conditionalConflicts = [] } = inference;
  return [...conflicts, ...conditionalConflicts].map((conflict) => {
    const { operation: id, message } = conflict;
    return findingAt(
      [operations[id]],
      ruleFor(conflict),
      `In ${titleOf(operations[id])}, ${message}.`,
    );
  });
}

function titleOf(operation: Operation): string {
  const { name, operator } = operation;
  return name ? `${operator.name} ${namesOf([operation])}` : operator.name;
}

/** Sizes that the inputs leave open, but that only one value gets through the model. */
export function fixedSymbols({ operations }: Model, { constraints = [] }: Inference): Finding[] {
  const binding = constraints.filter(({ onlySolution }) => onlySolution !== undefined);
  return groupsOf(binding, ({ variables, onlySolution }) => `${variables[0]} ${onlySolution}`).map(
    (alike) => {
      const [{ operation, variables, onlySolution }] = alike;
      const message = `“${variables[0]}” is declared open, but must be ${onlySolution}, because of ${titleOf(operations[operation])}.`;
      const places = [...new Set(alike.map((each) => operations[each.operation]))];
      return findingAt(places, RULES['fixed-symbol'], message);
    },
  );
}

function ruleFor({ kind, isWithStoredType, isEnforced, isConditional }: Conflict): Rule {
  const stale = RULES['stored-type-conflict'];
  if (isWithStoredType) return isEnforced ? { ...stale, severity: 'error' } : stale;
  return RULES[isConditional ? 'conditional-shape-conflict' : (`${kind}-conflict` as const)];
}

/** The reader's warnings, such as a file that ends early, that no rule has reported already. */
export function readerWarnings({ warnings, values }: Model, found: readonly Finding[]): Finding[] {
  const covered = new Set(
    found.flatMap(({ element, others }) => [element, ...others].map(elementKey)),
  );
  // The warning for a whole file of weights has no place, and quotes the error of its tensors.
  const fileErrors = [
    ...new Set(values.flatMap(({ tensor }) => (tensor?.lacksFile && tensor.error) || [])),
  ];
  const isCovered = ({ element, message }: Warning): boolean =>
    element
      ? covered.has(elementKey(element))
      : fileErrors.some((error) => message.includes(error));
  return warnings
    .filter((warning) => !isCovered(warning))
    .map(({ message, element = THE_MODEL }) => ({
      ...RULES['not-fully-read'],
      element,
      others: [],
      message,
    }));
}
