import { elementKey, type ElementKind } from '../../contract/element';
import { OPERATOR_KINDS } from '../../contract/operator-kind';
import { NONE } from '../../model/model';
import type { GraphId, Operation, PropertyGroup, Value, ValueId } from '../../model/model';
import { modulePathOf } from '../../model/module-path';
import { attributeTest } from './attribute-field';
import { byBlock } from './blocks';
import { anyOf, negation, type Condition } from './condition';
import { fold, type Names, type TypeTest } from './names';
import { chosen, equality, isNegative, numberClause, textClause } from './operands';
import type { Clause, Test } from './operands';
import {
  dimensionTest,
  dtypeTest,
  isDynamic,
  rankTest,
  shapeTest,
  sizeTest,
} from './tensor-fields';

export interface Field {
  readonly example: string;
  /** A name stands between it and the comparison, as in `attr:group>1`. */
  readonly hasKey?: boolean;
  condition(clause: Clause, names: Names): Condition;
}

const FAMILIES = new Map(OPERATOR_KINDS.map((kind) => [kind, kind]));

/** Each field of the search language, by its name. */
export const FIELDS = new Map<string, Field>([
  ['name', { example: 'name:conv1', condition: byName }],
  ['op', { example: 'op:Conv', condition: byOperator }],
  ['family', { example: 'family:activation', condition: byFamily }],
  ['block', { example: 'block:attention', condition: byBlock }],
  ['domain', { example: 'domain:com.microsoft', condition: byDomain }],
  ['attr', { example: 'attr:group>1', hasKey: true, condition: byAttribute }],
  ['dtype', { example: 'dtype:int64', condition: byType(dtypeTest) }],
  ['rank', { example: 'rank>4', condition: byType(rankTest) }],
  ['shape', { example: 'shape:*x768', condition: byType(shapeTest) }],
  ['dim', { example: 'dim:batch', condition: byType(dimensionTest) }],
  ['size', { example: 'size>1M', condition: byType(sizeTest) }],
  ['reads', { example: 'reads:attention_mask', condition: amongSeveral(byArgument('inputs')) }],
  ['writes', { example: 'writes:logits', condition: amongSeveral(byArgument('outputs')) }],
  ['users', { example: 'users>10', condition: byUsers }],
  ['in', { example: 'in:then_branch', condition: amongSeveral(byPlace) }],
  ['meta', { example: 'meta:modeling_vit.py', condition: amongSeveral(byMetadata) }],
  ['is', { example: 'is:weight', condition: byRole }],
]);

/** Where an element has several texts to compare, `!=` means that none of them is equal. */
function amongSeveral(condition: Field['condition']): Field['condition'] {
  return (clause, names) =>
    clause.relation === '!='
      ? negation(condition({ ...clause, relation: '=' }, names), names.model)
      : condition(clause, names);
}

function byName(clause: Clause, names: Names): Condition {
  const test = textClause(clause, 'part');
  return {
    operation: ({ id }) => names.isNamed(id, test),
    value: ({ id }) => test(names.values[id]),
  };
}

function byOperator(clause: Clause, names: Names): Condition {
  const test = textClause(clause, 'whole');
  return { operation: ({ id }) => test(names.operators[id]) };
}

function byFamily(clause: Clause): Condition {
  const families = chosen(clause, FAMILIES);
  const isOfFamily: Test<Operation> = ({ operator }) => families.includes(operator.kind);
  return { operation: equality(clause, [isOfFamily]) };
}

function byDomain(clause: Clause): Condition {
  const test = textClause(clause, 'whole');
  const domainOf = (origin: string): string => origin.replace(/ v\d+$/, '').toLowerCase();
  return { operation: ({ operator: { origin } }) => !!origin && test(domainOf(origin)) };
}

function byAttribute(clause: Clause, { model }: Names): Condition {
  return { operation: attributeTest(clause, model) };
}

function byType(toTest: (clause: Clause) => TypeTest): Field['condition'] {
  return (clause, names) => ({ tensor: names.byType(toTest(clause)) });
}

function byArgument(side: 'inputs' | 'outputs'): Field['condition'] {
  return (clause, names) => {
    const test = textClause(clause, 'part');
    const isWanted = (id: ValueId): boolean => id !== NONE && test(names.values[id]);
    return { operation: (operation) => operation[side].some(isWanted) };
  };
}

function byUsers(clause: Clause): Condition {
  const test = numberClause(clause);
  return { value: ({ users }) => test(users.length) };
}

/** Matches the name of any module, graph or operation around an element. */
function byPlace(clause: Clause, { model }: Names): Condition {
  const fits = textClause(clause, 'part');
  const isInside = (id: GraphId): boolean => {
    const { name, owner } = model.graphs[id];
    if (fits(fold(name))) return true;
    if (owner === NONE) return false;
    const { name: ownerName, operator, graph } = model.operations[owner];
    return fits(fold(ownerName)) || fits(fold(operator.name)) || isInside(graph);
  };
  const byGraph = model.graphs.map(({ id }) => isInside(id));
  const isInModule = ({ scope }: Operation): boolean => !!scope && fits(fold(scope.join('.')));
  const isWeightInModule = ({ name }: Value): boolean =>
    !!model.isWeightsOnly && fits(fold(modulePathOf(name).slice(0, -1).join('.')));
  return {
    operation: (operation) => byGraph[operation.graph] || isInModule(operation),
    value: (value) => byGraph[value.graph] || isWeightInModule(value),
  };
}

function byMetadata(clause: Clause): Condition {
  const fits = textClause(clause, 'part');
  const test: Test<{ properties: readonly PropertyGroup[] }> = ({ properties: groups }) =>
    groups.some(({ properties }) =>
      properties.some(({ name, value }) => fits(fold(name)) || fits(fold(value))),
    );
  return { operation: test, value: test };
}

/** `is:weight`, `is:unused` and the like. */
function byRole(clause: Clause, names: Names): Condition {
  const { model } = names;
  const condition = anyOf(chosen(clause, rolesIn(names)), model);
  return isNegative(clause) ? negation(condition, model) : condition;
}

function rolesIn(names: Names): Map<string, Condition> {
  const { model } = names;
  const outputs = new Set(model.graphs.flatMap((graph) => graph.outputs));
  const warned = new Set(model.warnings.map(({ element }) => element && elementKey(element)));
  const isWarned = (kind: ElementKind, id: number): boolean => warned.has(elementKey({ kind, id }));
  const isUnused = (id: ValueId): boolean =>
    id === NONE || (model.values[id].users.length === 0 && !outputs.has(id));
  const [always, never] = [() => true, () => false];

  const roles: Record<string, Condition> = {
    operation: { operation: always, value: never },
    value: { operation: never, value: always },
    input: { operation: never, value: ({ origin }) => origin === 'input' },
    output: { operation: never, value: ({ id }) => outputs.has(id) },
    weight: { operation: never, value: ({ origin }) => origin === 'weight' },
    constant: {
      operation: ({ operator }) => operator.trait === 'constant',
      value: ({ tensor }) => !!tensor,
    },
    dynamic: { tensor: names.byType(isDynamic) },
    unused: {
      operation: ({ outputs }) => outputs.every(isUnused),
      value: ({ id }) => isUnused(id),
    },
    warned: {
      operation: ({ id }) => isWarned('operation', id),
      value: ({ id }) => isWarned('value', id),
    },
  };
  return new Map(Object.entries(roles));
}
