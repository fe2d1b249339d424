import type { Attribute, AttributeValue } from '../../model/attribute';
import type { ElementType } from '../../model/element-type';
import { listedTensor } from '../../model/tensor/listed';
import type { Tensor } from '../../model/tensor/tensor';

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
  const shape = Array.isArray(value) ? [value.length] : [];
  return listedTensor({ name: '', elementType, shape, storage: `in the attribute ${name}` }, items);
}

function isOfType(item: AttributeValue, type: ElementType): item is number | bigint | string {
  if (type === 'int64') return typeof item === 'bigint' || Number.isInteger(item);
  return typeof item === (type === 'string' ? 'string' : 'number');
}
