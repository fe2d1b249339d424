import { bufferSource, checkRange, type ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { fieldBytes, type DecodingNotes } from '../../io/protobuf/decode';
import { packFloats, packIntegers } from '../../io/protobuf/numbers';
import { WireCursor, readLength } from '../../io/protobuf/wire';
import { asBuffer, decodeName } from '../../io/text';
import { ELEMENT_TYPES, packedSize, type ElementType } from '../../model/element-type';
import { lazily } from '../../model/memoize';
import { elementCount, packedTensor, tensorOrError } from '../../model/tensor/tensor';
import type { Tensor, TensorHeader } from '../../model/tensor/tensor';
import type { TensorProto } from './messages';
import { elementTypeOf, isOpaque, sizesOf, typeName } from './types';

/** Where each type's elements are when they are not raw. All the others use `intVal`. */
const LISTS = {
  float32: 'floatVal',
  float64: 'doubleVal',
  complex64: 'scomplexVal',
  complex128: 'dcomplexVal',
  float16: 'halfVal',
  bfloat16: 'halfVal',
  int64: 'int64Val',
  uint32: 'uint32Val',
  uint64: 'uint64Val',
  bool: 'boolVal',
} as const;

type List = (typeof LISTS)[keyof typeof LISTS] | 'intVal' | 'float8Val';

/** These lists lie in the file as raw elements would. */
const FIXED_WIDTH: readonly List[] = [
  'floatVal',
  'doubleVal',
  'scomplexVal',
  'dcomplexVal',
  'float8Val',
];

/** Never throws: an error stays with its tensor. */
export function readTensor(notes: DecodingNotes, proto: TensorProto, name: string): Tensor {
  const header: TensorHeader = {
    name,
    elementType: elementTypeOf(proto.dtype),
    shape: sizesOf(proto.tensorShape),
    storage: 'in the model file',
  };
  return tensorOrError(header, () => withData(notes, header, proto));
}

function withData(notes: DecodingNotes, header: TensorHeader, proto: TensorProto): Tensor {
  const damage = notes.damage(proto);
  if (damage) throw new InputError(damage);
  const type = readableType(proto.dtype);
  const content = fieldBytes(notes, proto, 'tensorContent');
  if (type === 'string') {
    return content.size > 0 ? stringTensor(header, content) : listedStrings(notes, header, proto);
  }
  return content.size > 0 ? packedTensor(header, content) : listedNumbers(notes, header, proto);
}

function listedNumbers(notes: DecodingNotes, header: TensorHeader, proto: TensorProto): Tensor {
  const type = readableType(proto.dtype);
  const list = listOf(type);
  const skipped = notes.skipped(proto, list);
  const inPlace = FIXED_WIDTH.includes(list) ? skipped?.payload : undefined;
  const listed = lazily(
    () => inPlace ?? bufferSource(packList(skipped?.decode() ?? proto, list, type)),
  );
  const size = packedSize(type, elementCount(header.shape));
  const tensor = packedTensor(header, repeatingLast(listed, packedSize(type, 1), size));
  if (skipped && !inPlace) return tensor;
  const bytes = inPlace?.size ?? (proto[list]?.length ?? 0) * entryWidth(type);
  if (bytes >= size || elementCount(header.shape) === 1) return tensor;
  const method = bytes === 0 ? 'implied zeros' : 'a list whose last value repeats';
  return { ...tensor, compression: { method, bytes } };
}

function listedStrings(notes: DecodingNotes, header: TensorHeader, proto: TensorProto): Tensor {
  const skipped = notes.skipped(proto, 'stringVal');
  const listed = lazily(() => (skipped?.decode() ?? proto).stringVal ?? []);
  const textOf = (bytes?: Uint8Array): string => (bytes ? decodeName(asBuffer(bytes)) : '');
  // The last one fills the rest of the shape, which may be huge.
  let filler: string | undefined;
  const at = (index: number): string =>
    index < listed().length ? textOf(listed()[index]) : (filler ??= textOf(listed().at(-1)));
  return {
    ...header,
    read: (start, count) => Array.from({ length: count }, (_, i) => at(start + i)),
  };
}

/** Throws for a type whose data cannot be shown. */
export function readableType(code: number | null | undefined): ElementType {
  const type = elementTypeOf(code);
  // Unlike other formats, TensorFlow gives each 4-bit number a byte.
  if (code && (isOpaque(code) || type === 'int4' || type === 'uint4')) {
    throw new InputError(`Netloupe does not decode the type ${typeName(code)}`, 'encoding');
  }
  if (!type) throw new InputError(`its element type ${code ?? 0} is unknown`, 'element-type');
  return type;
}

function listOf(type: ElementType): List {
  if (type.startsWith('float8')) return 'float8Val';
  return type in LISTS ? LISTS[type as keyof typeof LISTS] : 'intVal';
}

/** A complex number is two entries of its list. */
function entryWidth(type: ElementType): number {
  const { bits, family } = ELEMENT_TYPES[type];
  return bits / (family === 'complex' ? 16 : 8);
}

/** A list as the bytes that raw elements would be. Small floats are listed as bit patterns. */
function packList(proto: TensorProto, list: List, type: ElementType): Uint8Array {
  const isFloat = list !== 'float8Val' && FIXED_WIDTH.includes(list);
  const entries = proto[list] ?? [];
  return isFloat
    ? packFloats(entries as number[], entryWidth(type))
    : packIntegers(entries, entryWidth(type));
}

/** A list that is shorter than its tensor repeats its last element, and an empty one means zeros. */
function repeatingLast(listed: () => ByteSource, width: number, size: number): ByteSource {
  return {
    size,
    read(offset, length) {
      checkRange(size, offset, length);
      const source = listed();
      const end = source.size - (source.size % width);
      if (offset + length <= end) return source.read(offset, length);
      const bytes = Buffer.alloc(length, end > 0 ? source.read(end - width, width) : 0);
      if (offset < end) source.read(offset, end - offset).copy(bytes);
      return bytes;
    },
  };
}

/** Raw strings are all their lengths as varints, in a checkpoint a checksum, and then their bytes. */
export function stringTensor(header: TensorHeader, data: ByteSource, checksumBytes = 0): Tensor {
  const bounds = lazily(() => stringBounds(data, elementCount(header.shape), checksumBytes));
  return {
    ...header,
    verify: data.verify,
    read(start, count) {
      const at = bounds().subarray(start, start + count + 1);
      const bytes = data.read(at[0], at[count] - at[0]);
      return Array.from({ length: count }, (_, i) =>
        decodeName(bytes.subarray(at[i] - at[0], at[i + 1] - at[0])),
      );
    },
  };
}

/** Where each string starts, and where the last one ends. */
export function stringBounds(data: ByteSource, count: number, checksumBytes: number): Float64Array {
  const shapeError = new InputError('the lengths of its strings do not fit its data', 'length');
  if (count > data.size) throw shapeError;
  const cursor = new WireCursor(data);
  const bounds = new Float64Array(count + 1);
  let offset = 0;
  for (let i = 0; i < count; i++) {
    const reader = cursor.readerAt(offset);
    const before = reader.pos;
    try {
      bounds[i + 1] = bounds[i] + readLength(reader);
    } catch {
      throw shapeError;
    }
    offset += reader.pos - before;
  }
  const first = offset + checksumBytes;
  if (first + bounds[count] !== data.size) throw shapeError;
  return bounds.map((bound) => first + bound);
}
