import { counted } from '../../contract/wording';
import type { ElementType } from '../element-type';
import { elementCount, unreadableTensor } from './tensor';
import type { Elements, Tensor, TensorHeader } from './tensor';

type Listed = Float64Array | readonly (number | bigint | boolean | string)[];

/** A tensor whose elements are at hand already. A model may have a great many, nearly all tiny. */
export function listedTensor(header: TensorHeader, items: Listed): Tensor {
  const { name, elementType, shape, storage } = header;
  const needed = elementCount(shape);
  if (items.length !== needed) {
    const error = `it has ${counted(items.length, 'element')}, and its shape needs ${needed}`;
    return unreadableTensor(header, error);
  }
  const read: Tensor['read'] = (start, count) =>
    convert(elementType, items.slice(start, start + count));
  return { name, elementType, shape, storage, read };
}

function convert(type: ElementType | undefined, items: Iterable<Listed[number]>): Elements {
  if (type === 'string') return Array.from(items, String);
  if (type === 'int64') return BigInt64Array.from(items, BigInt);
  if (type === 'uint64') return BigUint64Array.from(items, BigInt);
  return Float64Array.from(items, Number);
}
