import { unlessRefused } from '../../io/input-error';
import type { Attribute, AttributeValue } from '../../model/attribute';
import { ELEMENT_TYPES } from '../../model/element-type';
import { NONE, inputName, type Model, type Operation } from '../../model/model';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { fold } from './names';
import { compare, isOrdering, parseQuantity, quantityIn, textTest } from './operands';
import type { Clause, Quantity, Relation, Test } from './operands';

/** A constant input of up to this many elements can be asked about as an attribute. */
const MAX_OPERAND_ELEMENTS = 64;

/**
 * `attr:group` asks what an operation sets. A comparison also sees the defaults that apply. Many
 * operators take their settings as constant inputs, so those count, by their parameter's name.
 */
export function attributeTest(clause: Clause, { values }: Model): Test<Operation> {
  const fitsKey = textTest(clause.key ?? '', 'whole');
  const isKey = (name: string): boolean => fitsKey(name.toLowerCase());
  const holds = clause.operand === '' ? undefined : valueTest(clause);

  return (operation) => {
    const stated = operation.attributes.filter(({ name }) => isKey(name));
    let isGiven = stated.length > 0;
    operation.inputs.forEach((id, position) => {
      const name = inputName(operation, position);
      if (id === NONE || !isKey(name)) return;
      isGiven = true;
      const setting = asAttribute(name, values[id].tensor);
      if (setting) stated.push(setting);
    });
    if (!holds) return stated.length > 0;
    if (isGiven) return stated.some(holds);
    return operation.operator.defaults.some((each) => isKey(each.name) && holds(each));
  };
}

function asAttribute(name: string, tensor: Tensor | undefined): Attribute | undefined {
  if (!tensor?.elementType || elementCount(tensor.shape) > MAX_OPERAND_ELEMENTS) return undefined;
  const { family, bits } = ELEMENT_TYPES[tensor.elementType];
  return unlessRefused(() => {
    const items = [...tensor.read(0, elementCount(tensor.shape))];
    const value = family === 'bool' ? items.map(Boolean) : items;
    return { name, value, isFloat32: family === 'float' && bits < 64 };
  });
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
