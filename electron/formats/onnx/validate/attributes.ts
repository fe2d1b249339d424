import { attributeValue, type Attribute } from '../../../model/attribute';
import type { Model, Operation } from '../../../model/model';
import type { Violation } from '../../../model/validation';
import { attributeTypeOf } from '../attributes';
import { STANDARD_DOMAIN, type OnnxOperator } from '../operators';
import type { OperatorSchema } from '../schemas';
import { elementTypeOf } from '../types';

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
