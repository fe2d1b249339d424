// The type and the shape of a dataset or an attribute.
import { decodeName } from '../text';
import { damaged, untilZero, type Cursor } from './cursor';
import { globalObject } from './heaps';

export interface Datatype {
  /** `text` has a fixed length, and `heap text` any. */
  readonly kind: 'int' | 'uint' | 'float' | 'bool' | 'text' | 'heap text' | 'opaque' | 'other';
  /** The bytes of one element. */
  readonly size: number;
  readonly isBigEndian?: boolean;
  /** HDF5's word for its class. */
  readonly className: string;
}

const CLASSES = [
  ...['integer', 'float', 'time', 'string', 'bitfield', 'opaque', 'compound', 'reference'],
  ...['enum', 'variable-length', 'array', 'complex'],
];

/** IEEE 754's bits of mantissa, by the bytes of a number. */
const MANTISSA_BITS: Partial<Record<number, number>> = { 2: 10, 4: 23, 8: 52 };
const NULL_DATASPACE = 2;
const HAS_LIMITS = 1;
const MAX_RANK = 32;

export function readDatatype(body: Cursor): Datatype {
  const className = CLASSES.at(body.uint(1) & 15) ?? 'unknown';
  const [bits, size] = [body.uint(3), body.uint(4)];
  const of = (kind: Datatype['kind']): Datatype => ({ kind, size, className });
  const isBigEndian = (bits & 1) !== 0;
  switch (className) {
    case 'integer':
      if (body.skip(2).uint(2) !== 8 * size) return of('other');
      return { ...of(bits & 8 ? 'int' : 'uint'), isBigEndian };
    case 'float':
      return body.skip(7).uint(1) === MANTISSA_BITS[size]
        ? { ...of('float'), isBigEndian }
        : of('other');
    case 'string':
      return of('text');
    case 'opaque':
      return of('opaque');
    case 'enum':
      // This is how h5py writes NumPy's bool.
      return of(size === 1 && body.bytes(body.remaining).includes('FALSE\0') ? 'bool' : 'other');
    case 'variable-length':
      return of((bits & 15) === 1 ? 'heap text' : 'other');
    default:
      return of('other');
  }
}

export interface Dataspace {
  readonly shape: readonly number[];
  /** The sizes that it may grow to; Infinity for no limit. */
  readonly maxShape: readonly number[];
}

/** A dataspace that holds nothing at all is an empty list. */
export function readDataspace(body: Cursor): Dataspace {
  const [version, rank, flags] = body.bytes(3);
  if (rank > MAX_RANK) throw damaged(`a shape has ${rank} axes`);
  if (version === 1) body.skip(5);
  else if (body.uint(1) === NULL_DATASPACE) return { shape: [0], maxShape: [0] };
  const shape = Array.from({ length: rank }, () => body.length());
  if (!(flags & HAS_LIMITS)) return { shape, maxShape: shape };
  const unlimited = 256 ** body.file.lengthSize - 1;
  const limits = shape.map(() => body.length());
  return { shape, maxShape: limits.map((limit) => (limit >= unlimited ? Infinity : limit)) };
}

export function countOf(shape: readonly number[]): number {
  return shape.reduce((product, size) => product * size, 1);
}

/** The next `count` elements, which are of either kind of text. */
export function readTexts(data: Cursor, { kind, size }: Datatype, count: number): string[] {
  if (!(size > 0 && count * size <= data.remaining))
    throw damaged('a list of strings is cut short');
  return Array.from({ length: count }, () => {
    if (kind === 'text') return decodeName(untilZero(data.bytes(size)));
    const element = data.part(size);
    if (element.uint(4) === 0) return '';
    return decodeName(globalObject(data.file, element.address(), element.uint(4)));
  });
}
