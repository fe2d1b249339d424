import { formatCount } from '../../contract/wording';
import { placeOf, sliceSource, type ByteSource } from '../../io/byte-source';
import { FileError, InputError } from '../../io/input-error';
import { fieldBytes } from '../../io/protobuf/decode';
import { packedSize } from '../../model/element-type';
import { elementCount, packedTensor, tensorOrError } from '../../model/tensor/tensor';
import { unreadableTensor, type Tensor, type TensorHeader } from '../../model/tensor/tensor';
import { integerAttr, type Contents, type TensorDef, type TensorDescriptor } from './messages';
import { elementTypeOf, foreignElementType } from './types';

/** Layouts in which the chip's tiles, not the tensor's rows, follow one another. */
const TILED = /FRACTAL|C0$/;

export function isStoredTensor(tensor: Tensor): tensor is Tensor & { readonly bytes: ByteSource } {
  return 'bytes' in tensor;
}

/** Finds the data of tensors: with them, or in a container's partition of weights. */
export class TensorReader {
  constructor(
    readonly contents: Contents,
    /** Where in that partition the weights of this graph start. */
    private readonly base = 0,
  ) {}

  /** A reader for a part of a HiAI model that was compiled on its own. */
  within(offset: number): TensorReader {
    return new TensorReader(this.contents, this.base + offset);
  }

  /** Reads a tensor; undefined if the file leaves its data out, as dumps do. */
  read(name: string, tensor: TensorDef): Tensor | undefined {
    const descriptor = tensor.desc ?? {};
    const header = headerOf(name, descriptor);
    const tiling = TILED.test(descriptor.layout ?? '') ? `, tiled as ${descriptor.layout}` : '';
    const { notes, weights } = this.contents;
    const inline = fieldBytes(notes, tensor, 'data');
    if (inline.size > 0 || elementCount(header.shape) === 0) {
      return storedTensor(
        { ...header, storage: `in the graph${tiling}` },
        descriptor,
        () => inline,
      );
    }

    const offset = this.offsetOf(descriptor);
    if (!weights || offset === undefined) return undefined;
    const storage = `in the partition of weights, at byte ${formatCount(offset)}${tiling}`;
    return storedTensor({ ...header, storage }, descriptor, (size) => {
      if (offset < 0 || offset + size > weights.size) {
        throw new FileError('the partition of weights is missing or too short', 'short-file');
      }
      return sliceSource(
        weights,
        offset,
        Math.min(descriptor.weightSize?.toNumber() || size, size),
      );
    });
  }

  private offsetOf(descriptor: TensorDescriptor): number | undefined {
    const merged = integerAttr(descriptor, 'merged_offset');
    if (merged !== undefined) return merged;
    const offset = descriptor.dataOffset?.toNumber() ?? 0;
    const isPlaced = offset !== 0 || Boolean(descriptor.weightSize?.toNumber());
    return isPlaced ? this.base + offset : undefined;
  }
}

/** Stands for a weight of which only the type is known. Undefined if not even its size is. */
export function absentTensor(name: string, descriptor: TensorDescriptor): Tensor | undefined {
  const header = headerOf(name, descriptor);
  if (!descriptor.dtype || header.shape.some((size) => size < 0)) return undefined;
  return unreadableTensor(header, 'the file leaves its data out', 'left-out');
}

function headerOf(name: string, descriptor: TensorDescriptor): TensorHeader {
  const shape = (descriptor.shape?.dim ?? []).map((size) => size.toNumber());
  return { name, elementType: elementTypeOf(descriptor), shape, storage: 'not in the file' };
}

/** The stored bytes may end in padding. */
function storedTensor(
  header: TensorHeader,
  descriptor: TensorDescriptor,
  bytesFor: (size: number) => ByteSource,
): Tensor {
  return tensorOrError(header, () => {
    const { elementType, shape } = header;
    if (!elementType || elementType === 'string') {
      const type = elementType ?? foreignElementType(descriptor) ?? 'an undefined type';
      throw new InputError(`Netloupe does not decode GE tensors of ${type}`, 'encoding');
    }
    if (descriptor.cmpsSize?.toNumber())
      throw new InputError('it is compressed for the chip', 'encoding');
    const size = packedSize(elementType, elementCount(shape));
    const bytes = bytesFor(size);
    const data = bytes.size > size ? sliceSource(bytes, 0, size) : bytes;
    const tensor = packedTensor({ ...header, place: placeOf(data) }, data);
    return tensor.error ? tensor : { ...tensor, bytes: data };
  });
}
