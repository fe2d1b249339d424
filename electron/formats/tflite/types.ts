import type { ElementType } from '../../model/element-type';
import type { ValueType } from '../../model/value-type';
import type { ModelTable, TensorTable } from './tables';

export const TENSOR_TYPES: Partial<Record<number, ElementType>> = {
  0: 'float32',
  1: 'float16',
  2: 'int32',
  3: 'uint8',
  4: 'int64',
  5: 'string',
  6: 'bool',
  7: 'int16',
  8: 'complex64',
  9: 'int8',
  10: 'float64',
  11: 'complex128',
  12: 'uint64',
  15: 'uint32',
  16: 'uint16',
  17: 'int4',
  18: 'bfloat16',
  19: 'int2',
  20: 'uint4',
  21: 'float8_e4m3fn',
  22: 'float8_e5m2',
};

const HANDLES: Partial<Record<number, string>> = { 13: 'resource', 14: 'variant' };

/** Only newer files tell a scalar from a tensor of unknown rank. */
export function statesRanks({ subgraphs }: ModelTable): boolean {
  return subgraphs.some(({ tensors }) => tensors.some(({ hasRank }) => hasRank));
}

/** `mayBeScalar` says to take an empty shape as it stands, although no rank is stated. */
export function typeOf(tensor: TensorTable, mayBeScalar: boolean): ValueType {
  const description = HANDLES[tensor.type];
  if (description) return { kind: 'other', description };

  // `shape` has 1 where a size is dynamic.
  const sizes = tensor.shapeSignature.length > 0 ? tensor.shapeSignature : tensor.shape;
  const isRanked = sizes.length > 0 || tensor.hasRank || mayBeScalar;
  return {
    kind: 'tensor',
    elementType: TENSOR_TYPES[tensor.type],
    shape: isRanked ? sizes.map((size) => (size < 0 ? null : size)) : undefined,
  };
}
