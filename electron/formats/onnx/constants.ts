import type { Attribute, AttributeValue } from '../../model/attribute';
import type { ElementType } from '../../model/element-type';
import type { Elements, Tensor } from '../../model/tensor/tensor';

/** The element type of each attribute in which a Constant can hold plain numbers or strings. */
const PLAIN_VALUES = new Map<string, ElementType>([
  ['value_int', 'int64'],
  ['value_ints', 'int64'],
  ['value_float', 'float32'],
  ['value_floats', 'float32'],
  ['value_string', 'string'],
  ['value_strings', 'string'],
]);

/** What a Constant yields, unless its caller decides that or it cannot be read. */
export function constantTensor(attributes: readonly Attribute[]): Tensor | undefined {
  if (attributes.length !== 1) return undefined;
  const [{ name, value }] = attributes;
  if (typeof value === 'object' && !Array.isArray(value)) {
    return value.kind === 'tensor' ? value.tensor : undefined;
  }

  const elementType = PLAIN_VALUES.get(name);
  const items = Array.isArray(value) ? value : [value];
  if (!elementType || !items.every((item) => isOfType(item, elementType))) return undefined;
  return {
    name: '',
    elementType,
    shape: Array.isArray(value) ? [value.length] : [],
    storage: `in the attribute ${name}`,
    read: (start, count) => toElements(items.slice(start, start + count), elementType),
  };
}

function isOfType(item: AttributeValue, type: ElementType): boolean {
  if (type === 'int64') return typeof item === 'bigint' || Number.isInteger(item);
  return typeof item === (type === 'string' ? 'string' : 'number');
}

function toElements(items: AttributeValue[], type: ElementType): Elements {
  if (type === 'string') return items as string[];
  if (type === 'int64') return BigInt64Array.from(items as (number | bigint)[], BigInt);
  return Float64Array.from(items as number[]);
}
