import { isExpression, knownAtLeast, unknown, type Size } from '../../model/sizes/expression';
import { ShapeError, showShape } from '../errors';
import { listing, sequence, tensor, type Fact } from '../facts';
import type { Node } from '../node';
import type { Outcome } from './frame';
import { RULES } from './rules';

const NO_CONFLICTS: Outcome['conflicts'] = [];

/** Applies an operation's shape rule, where it has one. */
export function applyRule(native: Node): Outcome {
  try {
    native.mapping?.check?.(native);
    const rule = native.mapping?.rule;
    const outputs = rule ? retyped(native, listOf(rule(native))) : sharedResults(native);
    outputs.forEach(checkSizes);
    return { outputs, conflicts: NO_CONFLICTS };
  } catch (error) {
    return failure(native, error);
  }
}

/** The results by the shared operator's rule, on which a format's own rule may build. */
export function sharedResults(native: Node): Fact[] {
  const node = native.shared;
  const rule = node?.meaning && RULES[node.meaning.operator];
  if (!node || !rule) return [];
  const results = listOf(rule(node));
  return node.flag('asSequence') ? [listing(results)] : retyped(node, results);
}

/** Array's `flat` would take a tenth of all inference. */
function listOf(results: Fact | Fact[]): Fact[] {
  return Array.isArray(results) ? results : [results];
}

function retyped(node: Node, results: Fact[]): Fact[] {
  return results.map((fact, position) => {
    if (fact?.kind !== 'tensor') return fact;
    const type = node.resultType(fact.elementType, position);
    if (type === fact.elementType) return fact;
    const { shape, elements, progression, untiledShape } = fact;
    return { ...tensor(type, shape, elements), progression, untiledShape };
  });
}

/** Whatever stops a rule costs only the outputs of its operation. */
export function failure({ operation }: Node, error: unknown): Outcome {
  if (!(error instanceof ShapeError)) return { outputs: [], conflicts: NO_CONFLICTS };
  const { kind, message } = error;
  return { outputs: [], conflicts: [{ operation: operation.id, kind, message }] };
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
