import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';

const numbered = (first: number, names: string): [number, string][] =>
  names.split(' ').map((name, i) => [first + i, name]);

const COMMON =
  'uint8 int8 int16 int32 int64 float16 float32 float64 complex32 complex64 complex128 bool';
const FLOAT8 = 'float8_e4m3fn float8_e5m2 float8_e4m3fnuz float8_e5m2fnuz';

/** The names of dtypes, by their numbers in an exported program. */
export const EXPORTED_DTYPES: ReadonlyMap<unknown, string> = new Map([
  ...numbered(1, `${COMMON} bfloat16`),
  ...numbered(28, `uint16 ${FLOAT8} float8_e8m0fnu uint32 uint64`),
]);

/** The same in TorchScript, which has the numbers of C++. */
export const SCRIPT_DTYPES: ReadonlyMap<unknown, string> = new Map([
  ...numbered(0, `${COMMON} qint8 quint8 qint32 bfloat16 quint4x2 quint2x4`),
  ...numbered(23, 'float8_e5m2 float8_e4m3fn float8_e5m2fnuz float8_e4m3fnuz uint16 uint32 uint64'),
]);

const STORAGE_DTYPES = new Map(
  Object.entries({
    ...{ Double: 'float64', Float: 'float32', Half: 'float16', BFloat16: 'bfloat16' },
    ...{ Long: 'int64', Int: 'int32', Short: 'int16', Char: 'int8', Byte: 'uint8', Bool: 'bool' },
    ...{ ComplexFloat: 'complex64', ComplexDouble: 'complex128', Untyped: 'uint8' },
    ...{ QInt8: 'qint8', QUInt8: 'quint8', QInt32: 'qint32' },
    ...{ QUInt4x2: 'quint4x2', QUInt2x4: 'quint2x4' },
  }),
);

/** The dtype of a class such as `torch.FloatStorage`, or the class's name if that is not known. */
export function dtypeOfStorage(className: string): string {
  return STORAGE_DTYPES.get(/(\w+)Storage$/.exec(className)?.[1] ?? '') ?? className;
}

/** A quantized dtype is that of its codes. Undefined for one that packs elements into bytes. */
export function elementTypeOf(dtype: string | undefined): ElementType | undefined {
  const name = dtype?.replace(/^q(?=u?int)/, '') ?? '';
  if (!Object.hasOwn(ELEMENT_TYPES, name)) return undefined;
  const { bits } = ELEMENT_TYPES[name as ElementType];
  return bits >= 8 && bits % 8 === 0 ? (name as ElementType) : undefined;
}

/** The bytes that a storage takes for each element that it counts; undefined if unknown. */
export function widthOf(dtype: string): number | undefined {
  const type = /^quint\dx\d$/.test(dtype) ? 'uint8' : elementTypeOf(dtype);
  return type && ELEMENT_TYPES[type].bits / 8;
}
