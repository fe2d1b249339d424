// Constants are written as attributes: one value to repeat, or a list of them.
import { attributeValue, type Attribute, type AttributeValue } from '../../model/attribute';
import type { ModelBuilder } from '../../model/builder';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import type { Value } from '../../model/model';
import { listedTensor } from '../../model/tensor/listed';
import { elementCount, type Tensor } from '../../model/tensor/tensor';

type Element = number | bigint | boolean;

/** Gives a constant's result its data, if the attributes settle every element of it. */
export function setConstant(
  builder: ModelBuilder,
  result: Value | undefined,
  attributes: readonly Attribute[],
): void {
  const tensor = result && constantOf(result, attributes);
  if (tensor) builder.setTensor(result, tensor);
}

function constantOf(result: Value, attributes: readonly Attribute[]): Tensor | undefined {
  const { elementType, shape } = result.type?.kind === 'tensor' ? result.type : {};
  if (!elementType || !shape?.every((size) => typeof size === 'number')) return undefined;
  const { family } = ELEMENT_TYPES[elementType];
  if (family === 'complex' || family === 'string') return undefined;

  // A variable that is written twice is declared with only one of its shapes.
  const sizes = attributeValue(attributes, 'shape');
  if (Array.isArray(sizes) && elementCount(sizes.map(Number)) !== elementCount(shape))
    return undefined;

  const stated = statedValue(attributes);
  const items = (Array.isArray(stated) ? stated : [stated]).map((item) =>
    toElement(item, elementType),
  );
  if (!items.every((item) => item !== undefined)) return undefined;
  const header = { name: result.name, elementType, shape, storage: 'in the program' };
  if (Array.isArray(stated)) {
    return items.length === elementCount(shape) ? listedTensor(header, items) : undefined;
  }
  const repeated = (count: number): Tensor =>
    listedTensor({ ...header, shape: [count] }, Array<Element>(count).fill(items[0]));
  return { ...header, read: (_, count) => repeated(count).read(0, count) };
}

/** The one value that the attributes fill a tensor of this type with. */
export function statedElement(
  attributes: readonly Attribute[],
  type: ElementType,
): Element | undefined {
  return toElement(statedValue(attributes), type);
}

function statedValue(attributes: readonly Attribute[]): AttributeValue | undefined {
  const list = attributes.find(
    ({ name, value }) => name.endsWith('values') && Array.isArray(value) && value.length > 0,
  );
  // `value` is only a float32 where there is also the exact text.
  return (
    list?.value ?? (attributeValue(attributes, 'str_value') || attributeValue(attributes, 'value'))
  );
}

/** The element that a stated number becomes in a tensor of this type. */
function toElement(stated: AttributeValue | undefined, type: ElementType): Element | undefined {
  const item = typeof stated === 'string' ? parseNumber(stated) : stated;
  if (item === undefined || typeof item === 'object') return undefined;
  const { family, bits } = ELEMENT_TYPES[type];
  if (family === 'bool') return Number(item) !== 0;
  if (family === 'float') return bits < 64 ? Math.fround(Number(item)) : Number(item);
  if (typeof item === 'number' && !Number.isFinite(item)) return undefined;
  const integer = BigInt(typeof item === 'number' ? Math.trunc(item) : item);
  const wrapped = family === 'int' ? BigInt.asIntN(bits, integer) : BigInt.asUintN(bits, integer);
  return wrapped === integer ? integer : undefined;
}

function parseNumber(text: string): number | bigint | undefined {
  if (/^-?\d+$/.test(text)) return BigInt(text);
  if (/^nan$/i.test(text)) return NaN;
  const number = Number(text.replace(/^(-?)inf$/i, '$1Infinity'));
  return Number.isNaN(number) ? undefined : number;
}
