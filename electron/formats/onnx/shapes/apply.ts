import { isExpression, knownAtLeast, unknown, type Size } from '../../../model/sizes/expression';
import { isOnnxOperator, type OnnxOperator } from '../operators';
import { parameterAt, schemaOf } from '../schemas';
import { ShapeError, showShape } from './errors';
import { sequence, tensor, type Fact } from './facts';
import type { Outcome } from './frame';
import type { Node } from './node';
import { ruleFor } from './rules';

const NO_CONFLICTS: Outcome['conflicts'] = [];

/** Applies an operation's shape rule, where it has one. */
export function applyRule(node: Node): Outcome {
  const { operator } = node.operation;
  if (!isOnnxOperator(operator)) return { outputs: [], conflicts: NO_CONFLICTS };
  try {
    checkElementTypes(node, operator);
    const result = ruleFor(operator)?.(node);
    const outputs = Array.isArray(result) ? result : [result];
    outputs.forEach(checkSizes);
    return { outputs, conflicts: NO_CONFLICTS };
  } catch (error) {
    return failure(node, error);
  }
}

/** Whatever stops a rule costs only the outputs of its operation. */
export function failure({ operation }: Node, error: unknown): Outcome {
  if (!(error instanceof ShapeError)) return { outputs: [], conflicts: NO_CONFLICTS };
  const { kind, message } = error;
  return { outputs: [], conflicts: [{ operation: operation.id, kind, message }] };
}

/** Inputs with the same type variable must have one element type. */
function checkElementTypes(node: Node, operator: OnnxOperator): void {
  const schema = node.inputs.length > 1 ? schemaOf(operator) : undefined;
  if (!schema) return;
  const firstWith = new Map<string, number>();
  node.inputs.forEach((fact, input) => {
    const variable = parameterAt(schema.inputs, input)?.typeVariable;
    if (!variable || fact?.kind !== 'tensor' || !fact.elementType) return;
    const first = firstWith.get(variable) ?? input;
    firstWith.set(variable, first);
    if (fact.elementType === node.type(first)) return;
    const [one, other] = [first, input].map((i) => `${node.nameOf(i)} is ${node.type(i)}`);
    throw new ShapeError(`${one} and ${other}, but they must be of one type`, 'type');
  });
}

function checkSizes(fact: Fact): void {
  if (fact?.kind === 'tensor' && fact.shape?.some((size) => typeof size === 'number' && size < 0)) {
    throw new ShapeError(`the result would be ${showShape(fact.shape)}, with a negative size`);
  }
}

/** Gives each size that is not known an unknown of its own, so that it can be followed. */
export function withFreshSymbols(fact: Fact): Fact {
  if (fact?.kind === 'sequence' && fact.length === null) return sequence(fact.element, unknown());
  if (fact?.kind !== 'tensor' || !fact.shape || fact.shape.every(isSettled)) return fact;
  const shape = fact.shape.map((size) => {
    if (isExpression(size)) return knownAtLeast(size, 0);
    return isSettled(size) ? size : unknown();
  });
  return { ...tensor(fact.elementType, shape, fact.elements), progression: fact.progression };
}

function isSettled(size: Size): boolean {
  return Number.isSafeInteger(size) || (!!size && isExpression(size) && size.lower >= 0);
}
