import { elementKey, type ElementKind } from '../../contract/element';
import { NONE, type Operation, type Value, type ValueId } from '../../model/model';
import { anyOf, negation, type Condition } from './condition';
import type { Names } from './names';
import { chosen, isNegative, type Clause, type Test } from './operands';
import { isDynamic } from './tensor-fields';

/** `is:weight`, `is:unused` and the like. */
export function byRole(clause: Clause, names: Names): Condition {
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
  const role = (operation: Test<Operation>, value: Test<Value>): Condition => ({
    operation,
    value,
  });
  const [always, never] = [() => true, () => false];

  return new Map([
    ['operation', role(always, never)],
    ['value', role(never, always)],
    ['input', role(never, ({ origin }) => origin === 'input')],
    ['output', role(never, ({ id }) => outputs.has(id))],
    ['weight', role(never, ({ origin }) => origin === 'weight')],
    [
      'constant',
      role(
        ({ operator }) => operator.trait === 'constant',
        ({ tensor }) => !!tensor,
      ),
    ],
    ['dynamic', { tensor: names.byType(isDynamic) }],
    [
      'unused',
      role(
        ({ outputs }) => outputs.every(isUnused),
        ({ id }) => isUnused(id),
      ),
    ],
    [
      'warned',
      role(
        ({ id }) => isWarned('operation', id),
        ({ id }) => isWarned('value', id),
      ),
    ],
  ]);
}
