import { formatCount } from '../../contract/wording';
import { placeOf, sliceSource, type ByteSource } from '../../io/byte-source';
import { InputError, endsEarly } from '../../io/input-error';
import { BLOCK_SIZES, isBlockType } from '../../model/block-types';
import { packedSize, type ElementType } from '../../model/element-type';
import { byteSwapped } from '../../model/tensor/packed';
import {
  elementCount,
  packedTensor,
  tensorOrError,
  unavailableTensor,
  type Tensor,
} from '../../model/tensor/tensor';
import { blockTensor } from './blocks/block-tensor';
import { TENSOR_TYPES } from './codes';

export interface TensorEntry {
  readonly name: string;
  /** Outermost first, as NumPy has it. */
  readonly shape: readonly number[];
  readonly type: number;
  /** The tensor's offset from the start of the data. */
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
  const types = typesOf(entries);
  const endOf = (entry: TensorEntry): number =>
    data.dataStart + entry.offset + sizeOf(entry, types[entry.type]);
  const needed = entries.reduce((max, entry) => Math.max(max, endOf(entry)), 0);
  if (needed > data.file.size) throw endsEarly(data.file.size, needed);
  return entries.map((entry) => tensorOf(entry, types[entry.type], data));
}

/** The fork that Q2_0 came from gave its number to blocks of 128, which take less room. */
function typesOf(entries: readonly TensorEntry[]): typeof TENSOR_TYPES {
  const overrun = entries.find((entry, i) => {
    const room = (entries[i + 1]?.offset ?? Infinity) - entry.offset;
    const isTooSmall = TENSOR_TYPES[entry.type] === 'Q2_0' && room < sizeOf(entry, 'Q2_0');
    return isTooSmall && room >= sizeOf(entry, 'PQ2_0');
  });
  return overrun ? { ...TENSOR_TYPES, [overrun.type]: 'PQ2_0' } : TENSOR_TYPES;
}

/** 0 for an unknown type. */
function sizeOf({ name, shape }: TensorEntry, elementType: ElementType | undefined): number {
  const count = elementCount(shape);
  if (!Number.isSafeInteger(count)) {
    throw new InputError(`the tensor “${name}” has an impossibly large shape`);
  }
  return elementType ? packedSize(elementType, count) : 0;
}

function tensorOf(
  entry: TensorEntry,
  elementType: ElementType | undefined,
  { file, fileName, dataStart, isLittleEndian }: Data,
): Tensor {
  const { name, shape, type, offset } = entry;
  const storage = `in ${fileName}, from byte ${formatCount(dataStart + offset)}`;
  const bytes = sliceSource(file, dataStart + offset, sizeOf(entry, elementType));
  const header = { name, elementType, shape, storage, place: placeOf(bytes) };
  if (!elementType) {
    return unavailableTensor(header, `the type ${type} is unknown`, 'element-type');
  }
  if (!isBlockType(elementType)) {
    return packedTensor(header, isLittleEndian ? bytes : byteSwapped(bytes, elementType));
  }
  return tensorOrError(header, () => {
    const { elements } = BLOCK_SIZES[elementType];
    if ((shape.at(-1) ?? 1) % elements !== 0) {
      throw new InputError(`its rows do not divide into blocks of ${elements}`, 'length');
    }
    return blockTensor(header, elementType, bytes, isLittleEndian);
  });
}
