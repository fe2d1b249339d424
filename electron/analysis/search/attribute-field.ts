import type { Attribute, AttributeValue } from '../../model/attribute';
import type { Operation } from '../../model/model';
import { compare, isOrdering, parseQuantity, quantityIn, textTest } from './operands';
import type { Clause, Quantity, Relation, Test } from './operands';
import { fold } from './terms';

/** `attr:group` asks what an operation sets. A comparison also sees the defaults that apply. */
export function attributeTest(clause: Clause): Test<Operation> {
  const isKey = textTest(clause.key ?? '', 'whole');
  const isNamed = ({ name }: Attribute): boolean => isKey(name.toLowerCase());
  if (clause.operand === '') return ({ attributes }) => attributes.some(isNamed);

  const holds = valueTest(clause);
  return ({ attributes, operator }) => {
    const stated = attributes.filter(isNamed);
    return (stated.length > 0 ? stated : operator.defaults.filter(isNamed)).some(holds);
  };
}

function valueTest(clause: Clause): Test<Attribute> {
  if (isOrdering(clause)) {
    const bound = quantityIn(clause, clause.operand);
    return (attribute) =>
      itemsOf(attribute).some((item) => relates(item, clause.relation, bound, attribute));
  }
  const isEqual = equalityTest(clause.operand);
  if (clause.relation !== '!=') return isEqual;
  // A tensor, or a value that the caller decides, is not known to differ.
  return (attribute) => !itemsOf(attribute).some(isOpaque) && !isEqual(attribute);
}

/** A list must equal the whole attribute, and a single value any item of it. */
function equalityTest(operand: string): Test<Attribute> {
  const list = listIn(operand)?.map(itemTest);
  if (list) {
    return (attribute) => {
      const items = itemsOf(attribute);
      return items.length === list.length && items.every((item, i) => list[i](item, attribute));
    };
  }
  const isWanted = itemTest(operand);
  return (attribute) =>
    [attribute.meaning, ...itemsOf(attribute)].some(
      (item) => item !== undefined && isWanted(item, attribute),
    );
}

/** `[3, 3]`, `3,3` or `3x3`. */
function listIn(operand: string): string[] | undefined {
  if (/^\d+([x×]\d+)+$/.test(operand)) return operand.split(/[x×]/);
  if (!/^\[.*\]$|^[^"/].*,/.test(operand)) return undefined;
  const items = operand.replace(/^\[|\]$/g, '').split(',');
  return items.map((item) => item.trim()).filter(Boolean);
}

function itemTest(text: string): (item: AttributeValue, attribute: Attribute) => boolean {
  const quantity = parseQuantity(text);
  const isText = textTest(text, 'whole');
  return (item, attribute) =>
    typeof item === 'string' || typeof item === 'boolean'
      ? isText(fold(String(item)))
      : quantity !== undefined && relates(item, '=', quantity, attribute);
}

function relates(
  item: AttributeValue,
  relation: Relation,
  wanted: Quantity,
  { isFloat32 }: Attribute,
): boolean {
  if (typeof item !== 'number' && typeof item !== 'bigint') return false;
  // The float32 that shows as 0.1 is not the number 0.1.
  return compare(item, relation, isFloat32 ? Math.fround(Number(wanted)) : wanted);
}

function itemsOf({ value }: Attribute): readonly AttributeValue[] {
  return Array.isArray(value) ? value : [value];
}

function isOpaque(item: AttributeValue): boolean {
  return typeof item === 'object';
}
