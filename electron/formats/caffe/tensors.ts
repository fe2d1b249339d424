import { counted } from '../../contract/wording';
import { bufferSource, lazySource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import type { DecodingNotes } from '../../io/protobuf/decode';
import { packFloats } from '../../io/protobuf/numbers';
import { packedSize } from '../../model/element-type';
import { elementCount, packedTensor, tensorOrError } from '../../model/tensor/tensor';
import type { Tensor, TensorHeader } from '../../model/tensor/tensor';
import { sizesOf, type BlobMessage } from './messages';

const OLD_SIZES = ['num', 'channels', 'height', 'width'] as const;

/** Older files have four sizes for every blob, padded with leading ones. */
export function shapeOfBlob(blob: BlobMessage): number[] {
  const isOld = OLD_SIZES.some((size) => Object.hasOwn(blob, size));
  return isOld ? OLD_SIZES.map((size) => blob[size] ?? 0) : sizesOf(blob.shape ?? {});
}

export function tensorOfBlob(
  blob: BlobMessage,
  notes: DecodingNotes,
  known: Pick<TensorHeader, 'name' | 'storage' | 'place'>,
): Tensor {
  const isDouble = Boolean(blob.doubleData?.length || notes.skipped(blob, 'doubleData'));
  const elementType = isDouble ? 'float64' : 'float32';
  const field = isDouble ? 'doubleData' : 'data';
  const header = { ...known, elementType, shape: shapeOfBlob(blob) } as const;
  const pack = (numbers?: number[] | null): Uint8Array => packFloats(numbers, isDouble ? 8 : 4);

  return tensorOrError(header, () => {
    const damage = notes.damage(blob);
    if (damage) throw new InputError(damage);
    const count = elementCount(header.shape);
    const skipped = notes.skipped(blob, field);
    if (!skipped) {
      if (count > 0 && !blob[field]?.length)
        throw new InputError('the file leaves it out', 'left-out');
      return packedTensor(header, bufferSource(pack(blob[field])));
    }
    // Numbers that are not packed must be decoded all at once, and only that tells their count.
    const decoded = (): Uint8Array => {
      const numbers = skipped.decode()[field] ?? [];
      if (numbers.length === count) return pack(numbers);
      const error = `it has ${counted(numbers.length, 'element')}, and its shape needs ${count}`;
      throw new InputError(error, 'length');
    };
    return packedTensor(
      header,
      skipped.payload ?? lazySource(packedSize(elementType, count), decoded),
    );
  });
}
