// One .npy file as a tensor.
import { formatCount } from '../../contract/wording';
import { sliceSource, type ByteSource } from '../../io/byte-source';
import { endsEarly } from '../../io/input-error';
import { decodeName } from '../../io/text';
import { ELEMENT_TYPES, packedSize, type ElementType } from '../../model/element-type';
import { byteSwapped } from '../../model/tensor/packed';
import { offsetsInOrder, reorderedBytes } from '../../model/tensor/reordered';
import {
  elementCount,
  packedTensor,
  tensorOrError,
  unavailableTensor,
} from '../../model/tensor/tensor';
import type { Tensor, TensorHeader } from '../../model/tensor/tensor';
import { readHeader, type Header } from './header';

interface Dtype {
  /** NumPy's letter for the kind. */
  readonly kind: string;
  readonly elementType: ElementType | undefined;
  /** The size of one element. */
  readonly bytes: number;
  readonly isBigEndian: boolean;
}

const FAMILIES = new Map(Object.entries({ f: 'float', i: 'int', u: 'uint', c: 'complex' }));
const CODE_POINT_BYTES = 4;
const MAX_QUOTED_LENGTH = 200;

/** `fileName` is for the inspector. Throws an `InputError` if the file is damaged or cut off. */
export function readArray(file: ByteSource, name: string, fileName: string): Tensor {
  const stored = readHeader(file);
  const { descr, shape, isFortranOrder, dataStart } = stored;
  const dtype = dtypeOf(descr);
  const { elementType, isBigEndian } = dtype;
  const storage = [
    `in ${fileName}, from byte ${formatCount(dataStart)}`,
    ...(isFortranOrder ? ['in Fortran order'] : []),
    ...(isBigEndian ? ['big-endian'] : []),
  ].join(', ');
  const header = { name, elementType, shape, storage };
  if (!elementType) return unavailableTensor(header, whyUnread(descr, dtype), 'element-type');

  const size = dtype.bytes * elementCount(shape);
  if (dataStart + size > file.size) throw endsEarly(file.size, dataStart + size);
  return tensorOrError(header, () => {
    const bytes = inRowMajorOrder(sliceSource(file, dataStart, size), stored, dtype);
    if (elementType === 'string') return textTensor(header, bytes, dtype);
    return packedTensor(header, isBigEndian ? byteSwapped(bytes, elementType) : bytes);
  });
}

/** The pickle that follows the header, if the array or one of its fields holds Python objects. */
export function pickleIn(file: ByteSource): ByteSource | undefined {
  const { descr, dataStart } = readHeader(file);
  const holdsObjects = /(^|['"])[<>|=]?O\d*($|['"])/.test(descr);
  return holdsObjects ? sliceSource(file, dataStart, file.size - dataStart) : undefined;
}

function dtypeOf(descr: string): Dtype {
  const [, order, kind = '', digits = ''] = /^([<>|=]?)([a-zA-Z])(\d*)/.exec(descr) ?? [];
  const size = Number(digits);
  const isBigEndian = order === '>';
  if (kind === 'U' || kind === 'S') {
    const bytes = kind === 'U' ? CODE_POINT_BYTES * size : size;
    return { kind, elementType: 'string', bytes, isBigEndian };
  }
  const name = kind === 'b' && size === 1 ? 'bool' : `${FAMILIES.get(kind)}${8 * size}`;
  const elementType = name in ELEMENT_TYPES ? (name as ElementType) : undefined;
  return { kind, elementType, bytes: elementType ? packedSize(elementType, 1) : 0, isBigEndian };
}

function whyUnread(descr: string, { kind }: Dtype): string {
  const quoted = descr.length > MAX_QUOTED_LENGTH ? `${descr.slice(0, MAX_QUOTED_LENGTH)}…` : descr;
  if (kind === 'O') return 'it holds Python objects as a pickle, which is never loaded';
  if (descr.startsWith('[')) return `it is a structured array, with the fields ${quoted}`;
  if (kind === 'M' || kind === 'm') return `it holds dates or durations (“${quoted}”)`;
  if (kind === 'V') return `its type “${quoted}” is bare bytes, as NumPy saves bfloat16 and float8`;
  return `the type “${quoted}” is unknown`;
}

function inRowMajorOrder(bytes: ByteSource, header: Header, dtype: Dtype): ByteSource {
  const { shape, isFortranOrder } = header;
  if (!isFortranOrder || shape.length < 2) return bytes;
  const order = [...shape.keys()].reverse();
  return reorderedBytes(bytes, shape, dtype.bytes, offsetsInOrder(shape, order));
}

/** Every string takes the room of the longest, and is padded with zeros. */
function textTensor(header: TensorHeader, source: ByteSource, dtype: Dtype): Tensor {
  const { kind, bytes: width, isBigEndian } = dtype;
  const decode = (bytes: Buffer): string => {
    if (kind === 'S') return decodeName(bytes);
    return Array.from({ length: width / CODE_POINT_BYTES }, (_, i) => {
      const code = bytes[isBigEndian ? 'readUInt32BE' : 'readUInt32LE'](CODE_POINT_BYTES * i);
      return code <= 0x10ffff ? String.fromCodePoint(code) : '\ufffd';
    }).join('');
  };
  return {
    ...header,
    verify: source.verify,
    read(start, count) {
      const bytes = source.read(start * width, count * width);
      return Array.from({ length: count }, (_, i) =>
        decode(bytes.subarray(i * width, (i + 1) * width)).replace(/(?<!\0)\0+$/, ''),
      );
    },
  };
}
