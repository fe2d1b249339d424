// The number and the types of a node's inputs and outputs.
import { counted } from '../../../contract/wording';
import { attributeValue, type Attribute } from '../../../model/attribute';
import { NONE, type Model, type Operation } from '../../../model/model';
import { parameterName } from '../../../model/operator';
import type { Typing } from '../../../model/typing';
import type { Violation } from '../../../model/validation';
import type { ValueType } from '../../../model/value-type';
import { attributeTypeOf } from '../attributes';
import { STANDARD_DOMAIN, type OnnxOperator } from '../opset';
import { parameterAt, type OperatorSchema, type ParameterList } from '../schemas';
import { elementTypeOf } from '../types';

export const SIDES = [
  ['inputs', 'input'],
  ['outputs', 'output'],
] as const;

const MAX_LISTED_TYPES = 12;

export function* countViolations(
  place: Operation,
  operator: OnnxOperator,
  schema: OperatorSchema,
): Generator<Violation> {
  const kind = 'argument-count';
  for (const [side, noun] of SIDES) {
    const { length } = place[side];
    const list = schema[side];
    if (length < list.min || length > list.max) {
      const message = `${operator.name} has ${formatRange(list, noun)} in ${operator.origin}, not ${length}`;
      yield { kind, place, message, isTolerated: length > list.max && operator.isUnversioned };
      continue;
    }
    const omitted = list.parameters.findIndex(
      ({ isRequired }, position) => isRequired && place[side][position] === NONE,
    );
    if (omitted < 0) continue;
    const name = parameterName(operator[side], omitted);
    yield { kind, place, message: `${operator.name} needs its ${noun} “${name}”` };
  }
}

/** Only the first violation is reported, since the outputs' types follow from the inputs'. */
export function typeViolation(
  place: Operation,
  operator: OnnxOperator,
  schema: OperatorSchema,
  typing: Typing,
): Violation | undefined {
  const kind = 'element-type';
  const bound = new Map<string, string>();
  for (const [side, noun] of SIDES) {
    for (const [position, id] of place[side].entries()) {
      const parameter = parameterAt(schema[side], position);
      const type = parameter && id !== NONE ? spell(typing.typeOf(id)) : undefined;
      if (!parameter || !type) continue;
      const { types, typeVariable } = parameter;
      const expected = typeVariable && bound.get(typeVariable);
      if (typeVariable) bound.set(typeVariable, type);
      if (expected ? expected === type : types.includes(type)) continue;

      const subject = `The ${noun} “${parameterName(operator[side], position)}” of ${operator.name}`;
      const message = expected
        ? `${subject} is ${type}, but must be ${expected} like an earlier argument`
        : `${subject} is ${type}, ${formatAllowed(types)} in ${operator.origin}`;
      // ONNX Runtime holds only inputs to the allowed types.
      return { kind, place, message, isTolerated: side === 'outputs' || operator.isUnversioned };
    }
  }
  return undefined;
}

/** A type as schemas spell it; undefined if a part of it is unknown. */
function spell(type: ValueType | undefined): string | undefined {
  if (!type || type.kind === 'other') return undefined;
  if (type.kind === 'tensor') return type.elementType;
  const inner = spell(type.kind === 'map' ? type.value : type.element);
  if (type.kind === 'map') return inner && type.key && `map<${type.key},${inner}>`;
  return inner && `${type.kind}<${inner}>`;
}

function formatRange({ min, max }: ParameterList, noun: string): string {
  if (max === Infinity) return `at least ${counted(min, noun)}`;
  return min === max ? counted(min, noun) : `${min} to ${counted(max, noun)}`;
}

function formatAllowed(types: readonly string[]): string {
  if (types.length > MAX_LISTED_TYPES) return 'which it cannot be';
  return `but must be ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(types)}`;
}

/** Runtimes keep their own notes on a node under such names. */
const INTERNAL_PREFIX = '__';

/** `attributes` are the operation's, with references to a caller's resolved. */
export function* attributeViolations(
  { graphs }: Model,
  place: Operation,
  operator: OnnxOperator,
  schema: OperatorSchema,
  attributes: readonly Attribute[],
): Generator<Violation> {
  const isConstant = operator.trait === 'constant';
  // Runtimes turn a Constant into a weight without holding it to its schema.
  const violation = (clause: string, isTolerated = isConstant): Violation => ({
    kind: 'attribute',
    place,
    message: `${operator.name} ${clause}`,
    isTolerated,
  });
  const given = [
    ...attributes.map((attribute) => ({ name: attribute.name, type: attributeTypeOf(attribute) })),
    ...place.subgraphs.map((id) => ({ name: graphs[id].name, type: 'graph' })),
  ];

  const seen = new Set<string>();
  for (const { name, type } of given) {
    if (seen.has(name)) yield violation(`has the attribute “${name}” twice`);
    seen.add(name);
    const expected = schema.attributes.get(name)?.type;
    if (expected) {
      if (!type || type === expected) continue;
      yield violation(`takes the attribute “${name}” as ${expected}, not as ${type}`);
    } else if (!schema.allowsOtherAttributes && !name.startsWith(INTERNAL_PREFIX)) {
      const clause = `has no attribute “${name}” in ${operator.origin}`;
      yield violation(clause, isConstant || operator.isUnversioned);
    }
  }
  for (const [name, { isRequired }] of schema.attributes) {
    if (isRequired && !seen.has(name)) yield violation(`needs the attribute “${name}”`);
  }

  if (isConstant && given.length === 0) yield violation('needs a value', false);
  const isCast = operator.domain === STANDARD_DOMAIN && operator.name === 'Cast';
  const target = isCast ? attributeValue(attributes, 'to') : undefined;
  if (typeof target === 'number' && !elementTypeOf(target)) {
    yield violation(`has ${target} as “to”, which is no element type`);
  }
}
