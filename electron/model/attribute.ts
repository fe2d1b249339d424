import { counted } from '../contract/wording';
import { formatFloat32, formatFloat64, formatTensorValues } from './tensor/format-values';
import { typeOfTensor, type Tensor } from './tensor/tensor';
import { formatType, type ValueType } from './value-type';

export type AttributeValue =
  | number
  | bigint
  | string
  | boolean
  | AttributeValue[]
  | { readonly kind: 'bytes'; readonly bytes: Uint8Array }
  | { readonly kind: 'tensor'; readonly tensor: Tensor }
  | { readonly kind: 'type'; readonly type: ValueType | undefined }
  /** A reference, in a function's body, to the caller's attribute of this name. */
  | { readonly kind: 'reference'; readonly name: string }
  | { readonly kind: 'unreadable'; readonly error: string };

export interface Attribute {
  readonly name: string;
  readonly value: AttributeValue;
  /** The attribute's numbers are float32, and are shown with only the digits that those have. */
  readonly isFloat32?: boolean;
  /** The name of a coded number. */
  readonly meaning?: string;
  /** Some items of its list only hold the place of inputs, which are named as in `size[0]`. */
  readonly hasInputs?: boolean;
}

export function attributeValue(
  attributes: readonly Attribute[],
  name: string,
): AttributeValue | undefined {
  return attributes.find((attribute) => attribute.name === name)?.value;
}

/** The name of the caller's attribute that an attribute in a function's body stands for. */
export function referencedName({ value }: Attribute): string | undefined {
  const isReference = typeof value === 'object' && 'kind' in value && value.kind === 'reference';
  return isReference ? value.name : undefined;
}

/**
 * A function body's attributes as one call gives them. A reference to an attribute that the call
 * does not have is as good as no attribute. Without a call, references stay.
 */
export function resolveReferences(
  attributes: readonly Attribute[],
  given: readonly Attribute[] | undefined,
): readonly Attribute[] {
  if (!given) return attributes;
  return attributes.flatMap((attribute) => {
    const reference = referencedName(attribute);
    if (reference === undefined) return [attribute];
    const found = given.find(({ name }) => name === reference);
    return found ? [{ ...found, name: attribute.name }] : [];
  });
}

/** An attribute's value as text. Lists and tensors end in `…` after `limit` items. */
export function formatAttribute({ value, isFloat32, meaning }: Attribute, limit: number): string {
  const formatNumber = isFloat32 ? formatFloat32 : formatFloat64;

  function format(item: AttributeValue, isInList: boolean): string {
    if (typeof item === 'number') return formatNumber(item);
    if (typeof item === 'string') return isInList || item === '' ? JSON.stringify(item) : item;
    if (typeof item !== 'object') return String(item);
    if (Array.isArray(item)) {
      const shown = item.slice(0, limit).map((each) => format(each, true));
      return `[${shown.join(', ')}${item.length > limit ? ', …' : ''}]`;
    }
    switch (item.kind) {
      case 'bytes':
        return formatBinary(item.bytes, limit);
      case 'tensor':
        return `${formatType(typeOfTensor(item.tensor), 'short')} ${describeValues(item.tensor, limit)}`;
      case 'type':
        return formatType(item.type);
      case 'reference':
        return `@${item.name}`;
      case 'unreadable':
        return `unreadable: ${item.error}`;
    }
  }
  return meaning ?? format(value, false);
}

function formatBinary(bytes: Uint8Array, limit: number): string {
  const hex = Array.from(bytes.subarray(0, limit), (byte) => byte.toString(16).padStart(2, '0'));
  return `${counted(bytes.length, 'byte')}: ${hex.join(' ')}${bytes.length > limit ? ' …' : ''}`;
}

function describeValues(tensor: Tensor, limit: number): string {
  try {
    return formatTensorValues(tensor, limit);
  } catch (error) {
    return `(unreadable: ${(error as Error).message})`;
  }
}

/** A value that should be a word or a number, without quotes. Anything else is its kind. */
export function plainText(value: AttributeValue): string {
  if (Array.isArray(value)) return value.map(plainText).join();
  return typeof value === 'object' ? value.kind : String(value);
}
