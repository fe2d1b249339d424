import { formatCount } from '../../contract/wording';
import { placeOf, sliceSource, type ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { BLOCK_SIZES, isBlockType } from '../../model/block-types';
import { packedSize, type ElementType } from '../../model/element-type';
import { elementCount, packedTensor, tensorOrFault } from '../../model/tensor/tensor';
import type { Tensor } from '../../model/tensor/tensor';
import { endsEarly, tensorOfUnreadType } from '../weights-only/faults';
import { blockTensor } from './blocks/block-tensor';
import { TENSOR_TYPES } from './codes';

export interface TensorEntry {
  readonly name: string;
  /** Outermost first, as NumPy has it. */
  readonly shape: readonly number[];
  readonly type: number;
  /** From the start of the data. */
  readonly offset: number;
}

interface Data {
  readonly file: ByteSource;
  readonly fileName: string;
  readonly dataStart: number;
  readonly isLittleEndian: boolean;
}

/** Throws if the file is too short for them. */
export function tensorsOf(entries: readonly TensorEntry[], data: Data): Tensor[] {
  const endOf = (entry: TensorEntry): number => data.dataStart + entry.offset + sizeOf(entry);
  const needed = entries.reduce((most, entry) => Math.max(most, endOf(entry)), 0);
  if (needed > data.file.size) throw endsEarly(data.file, needed);
  return entries.map((entry) => tensorOf(entry, data));
}

/** 0 for an unknown type. */
function sizeOf({ name, shape, type }: TensorEntry): number {
  const [elementType, count] = [TENSOR_TYPES[type], elementCount(shape)];
  if (!Number.isSafeInteger(count)) {
    throw new InputError(`the tensor “${name}” has an impossibly large shape`);
  }
  return elementType ? packedSize(elementType, count) : 0;
}

function tensorOf(entry: TensorEntry, { file, fileName, dataStart, isLittleEndian }: Data): Tensor {
  const { name, shape, type, offset } = entry;
  const elementType = TENSOR_TYPES[type];
  const storage = `in ${fileName}, from byte ${formatCount(dataStart + offset)}`;
  const bytes = sliceSource(file, dataStart + offset, sizeOf(entry));
  const header = { name, elementType, shape, storage, place: placeOf(bytes) };
  if (!elementType) {
    return tensorOfUnreadType(header, `the type ${type} is unknown`, 'element-type');
  }
  if (!isBlockType(elementType)) {
    return packedTensor(header, isLittleEndian ? bytes : swapped(bytes, elementType));
  }
  return tensorOrFault(header, () => {
    const { elements } = BLOCK_SIZES[elementType];
    if ((shape.at(-1) ?? 1) % elements !== 0) {
      throw new InputError(`its rows do not divide into blocks of ${elements}`, 'length');
    }
    return blockTensor(header, elementType, bytes, isLittleEndian);
  });
}

/** Big-endian elements as little-endian ones. Only whole elements may be read. */
function swapped(source: ByteSource, type: ElementType): ByteSource {
  const swap = ({ 2: 'swap16', 4: 'swap32', 8: 'swap64' } as const)[packedSize(type, 1)];
  if (!swap) return source;
  return {
    size: source.size,
    read: (offset, length) => Buffer.from(source.read(offset, length))[swap](),
  };
}
