// What the numbers in some attributes stand for.

type Codes = Partial<Record<number, string>>;

/** Attributes number the element types differently from descriptors. */
export const ELEMENT_TYPE_CODES: Codes = {
  0: 'float32',
  1: 'float16',
  2: 'int8',
  3: 'int32',
  4: 'uint8',
  6: 'int16',
  7: 'uint16',
  8: 'uint32',
  9: 'int64',
  10: 'uint64',
  11: 'float64',
  12: 'bool',
  13: 'string',
  16: 'complex64',
  17: 'complex128',
  27: 'bfloat16',
};

const NAMES_OF_TYPES = new Set([
  'dtype',
  'src_dtype',
  'dst_dtype',
  'dst_type',
  'data_type',
  'out_type',
]);

const POOLINGS: Codes = ['max', 'average'];

const MODES = new Map<string, Codes>([
  ['Activation', ['sigmoid', 'relu', 'tanh', 'clipped relu', 'elu']],
  ['Eltwise', ['product', 'sum', 'max']],
  ['Pooling', POOLINGS],
  ['PoolingD', POOLINGS],
]);

export function codesFor(operator: string, attribute: string): Codes | undefined {
  if (attribute === 'mode') return MODES.get(operator);
  return NAMES_OF_TYPES.has(attribute) ? ELEMENT_TYPE_CODES : undefined;
}
