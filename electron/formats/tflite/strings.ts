import type { ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { decodeName } from '../../io/text';
import { elementCount, type Tensor, type TensorHeader } from '../../model/tensor/tensor';

const INT32 = 4;

/** The buffer holds a count, the offset of each string and of the end, and then the text. */
export function stringTensor(header: TensorHeader, bytes: ByteSource): Tensor {
  const total = elementCount(header.shape);
  if (total === 0) return { ...header, read: () => [] };
  if (bytes.size < (total + 2) * INT32 || bytes.read(0, INT32).readInt32LE() !== total) {
    throw new InputError(`its data does not list the ${total} strings of its shape`, 'length');
  }
  return {
    ...header,
    read(start, count) {
      const offsets = bytes.read((start + 1) * INT32, (count + 1) * INT32);
      const offsetOf = (index: number): number => offsets.readInt32LE(index * INT32);
      return Array.from({ length: count }, (_, i) =>
        decodeName(bytes.read(offsetOf(i), offsetOf(i + 1) - offsetOf(i))),
      );
    },
  };
}
