import { packedSize } from '../../model/element-type';
import { elementCount } from '../../model/tensor/tensor';
import { sizesIn, tensorIn, type ValueType } from '../../model/value-type';
import { Bound, type Figure } from '../bounds';

export const NO_BYTES: Figure = { amount: 0, bound: Bound.exact };
export const UNKNOWN_BYTES: Figure = { amount: 0, bound: Bound.lower };

/** The memory that a value takes. A handle or a token takes none. */
export function bytesOf(type: ValueType | undefined): Figure {
  if (type?.kind === 'other') return NO_BYTES;
  const tensor = tensorIn(type);
  const sizes = sizesIn(tensor);
  if (!sizes || !tensor?.elementType || tensor.elementType === 'string') return UNKNOWN_BYTES;
  const amount = packedSize(tensor.elementType, elementCount(sizes));
  return { amount, bound: tensor.isUpperBound ? Bound.upper : Bound.exact };
}

export function sumOfBytes(figures: readonly Figure[]): Figure {
  return figures.reduce(
    (a, b) => ({ amount: a.amount + b.amount, bound: a.bound | b.bound }),
    NO_BYTES,
  );
}
