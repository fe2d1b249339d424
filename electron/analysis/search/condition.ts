import { NONE, type Model, type Operation, type Value, type ValueId } from '../../model/model';
import type { Test } from './operands';

/** A kind of element without a test is never found, not even by the negation. */
export interface ElementCondition {
  readonly operation?: Test<Operation>;
  readonly value?: Test<Value>;
}

/** A condition that holds for a value, and for the operations that read or write that value. */
export interface TensorCondition {
  readonly tensor: Test<Value>;
}

export type Condition = ElementCondition | TensorCondition;

/** Conditions on tensors are about one and the same: `dtype:int64 rank>2` is a single tensor. */
export function allOf(conditions: readonly Condition[], model: Model): ElementCondition {
  const onTensors = conditions.filter((each) => 'tensor' in each).map(({ tensor }) => tensor);
  const onElements = conditions.filter((each): each is ElementCondition => !('tensor' in each));
  const tensor = onTensors.length > 0 ? every(onTensors) : undefined;
  if (tensor) onElements.push(ofElements({ tensor }, model));
  return {
    operation: every(onElements.map(({ operation }) => operation)),
    value: every(onElements.map(({ value }) => value)),
  };
}

export function anyOf(conditions: readonly Condition[], model: Model): Condition {
  if (conditions.length === 1) return conditions[0];
  const choices = conditions.map((each) => ofElements(each, model));
  return {
    operation: (subject) => choices.some(({ operation }) => operation?.(subject)),
    value: (subject) => choices.some(({ value }) => value?.(subject)),
  };
}

export function negation(condition: Condition, model: Model): ElementCondition {
  const { operation, value } = ofElements(condition, model);
  return {
    operation: operation && ((subject) => !operation(subject)),
    value: value && ((subject) => !value(subject)),
  };
}

function ofElements(condition: Condition, { values }: Model): ElementCondition {
  if (!('tensor' in condition)) return condition;
  const holds = (id: ValueId): boolean => id !== NONE && condition.tensor(values[id]);
  return {
    operation: ({ inputs, outputs }) => outputs.some(holds) || inputs.some(holds),
    value: condition.tensor,
  };
}

function every<Subject>(tests: readonly (Test<Subject> | undefined)[]): Test<Subject> | undefined {
  const given = tests.filter((test) => test !== undefined);
  if (given.length < tests.length) return undefined;
  if (given.length === 0) return () => true;
  return given.reduce((first, second) => (subject) => first(subject) && second(subject));
}
