import type { ElementType } from '../../model/element-type';

/** The element types, by the numbers of `VarType.Type`. */
const BY_NUMBER: Partial<Record<number, ElementType>> = {
  0: 'bool',
  1: 'int16',
  2: 'int32',
  3: 'int64',
  4: 'float16',
  5: 'float32',
  6: 'float64',
  19: 'uint64',
  20: 'uint8',
  21: 'int8',
  22: 'bfloat16',
  23: 'complex64',
  24: 'complex128',
  25: 'string',
  29: 'string',
  32: 'float8_e4m3fn',
  33: 'float8_e5m2',
  37: 'uint32',
  38: 'uint64',
};

export function elementTypeOf(code: number | null | undefined): ElementType | undefined {
  return code == null ? undefined : BY_NUMBER[code];
}
