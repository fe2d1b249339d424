import { BLOCK_SIZES, type BlockType } from './block-types';

export type ElementFamily = 'float' | 'int' | 'uint' | 'bool' | 'complex' | 'string';

interface ElementTypeFacts {
  readonly family: ElementFamily;
  /** The size of one element; 0 where it varies. */
  readonly bits: number;
  /** The spelling for labels. */
  readonly short: string;
}

/** A block type's elements are read as real numbers, and share their block's bits. */
const BLOCK_TYPES = Object.fromEntries(
  Object.entries(BLOCK_SIZES).map(([name, { elements, bytes }]) => [
    name,
    { family: 'float', bits: (8 * bytes) / elements, short: name },
  ]),
) as Record<BlockType, ElementTypeFacts>;

/** Element types by their NumPy names, and block types by their own. */
export const ELEMENT_TYPES = {
  float64: { family: 'float', bits: 64, short: 'f64' },
  float32: { family: 'float', bits: 32, short: 'f32' },
  float16: { family: 'float', bits: 16, short: 'f16' },
  bfloat16: { family: 'float', bits: 16, short: 'bf16' },
  float8_e4m3fn: { family: 'float', bits: 8, short: 'f8e4m3fn' },
  float8_e4m3fnuz: { family: 'float', bits: 8, short: 'f8e4m3fnuz' },
  float8_e5m2: { family: 'float', bits: 8, short: 'f8e5m2' },
  float8_e5m2fnuz: { family: 'float', bits: 8, short: 'f8e5m2fnuz' },
  float8_e8m0fnu: { family: 'float', bits: 8, short: 'f8e8m0fnu' },
  float4_e2m1fn: { family: 'float', bits: 4, short: 'f4e2m1fn' },
  int64: { family: 'int', bits: 64, short: 'int64' },
  int32: { family: 'int', bits: 32, short: 'int32' },
  int16: { family: 'int', bits: 16, short: 'int16' },
  int8: { family: 'int', bits: 8, short: 'int8' },
  int4: { family: 'int', bits: 4, short: 'int4' },
  int2: { family: 'int', bits: 2, short: 'int2' },
  uint64: { family: 'uint', bits: 64, short: 'uint64' },
  uint32: { family: 'uint', bits: 32, short: 'uint32' },
  uint16: { family: 'uint', bits: 16, short: 'uint16' },
  uint8: { family: 'uint', bits: 8, short: 'uint8' },
  uint6: { family: 'uint', bits: 6, short: 'uint6' },
  uint4: { family: 'uint', bits: 4, short: 'uint4' },
  uint3: { family: 'uint', bits: 3, short: 'uint3' },
  uint2: { family: 'uint', bits: 2, short: 'uint2' },
  uint1: { family: 'uint', bits: 1, short: 'uint1' },
  bool: { family: 'bool', bits: 8, short: 'bool' },
  complex64: { family: 'complex', bits: 64, short: 'complex64' },
  complex128: { family: 'complex', bits: 128, short: 'complex128' },
  string: { family: 'string', bits: 0, short: 'string' },
  ...BLOCK_TYPES,
} as const satisfies Record<string, ElementTypeFacts>;

export type ElementType = keyof typeof ELEMENT_TYPES;

/** The bytes that `count` elements take, with sub-byte types packed. */
export function packedSize(type: ElementType, count: number): number {
  return Math.ceil((count * ELEMENT_TYPES[type].bits) / 8);
}
