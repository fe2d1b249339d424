import type { ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { WireCursor, readLength } from '../../io/protobuf/wire';
import { decodeName } from '../../io/text';
import { lazily } from '../../model/lazily';
import { elementCount, type Tensor, type TensorHeader } from '../../model/tensor/tensor';

/** Raw strings are all their lengths as varints, in a checkpoint a checksum, and then their bytes. */
export interface StringLayout {
  readonly checksumBytes: number;
}

export function stringTensor(header: TensorHeader, data: ByteSource, layout: StringLayout): Tensor {
  const bounds = lazily(() => stringBounds(data, elementCount(header.shape), layout));
  return {
    ...header,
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
export function stringBounds(data: ByteSource, count: number, layout: StringLayout): Float64Array {
  const misfit = new InputError('the lengths of its strings do not fit its data', 'length');
  if (count > data.size) throw misfit;
  const cursor = new WireCursor(data);
  const bounds = new Float64Array(count + 1);
  let offset = 0;
  for (let i = 0; i < count; i++) {
    const reader = cursor.readerAt(offset);
    const before = reader.pos;
    try {
      bounds[i + 1] = bounds[i] + readLength(reader);
    } catch {
      throw misfit;
    }
    offset += reader.pos - before;
  }
  const first = offset + layout.checksumBytes;
  if (first + bounds[count] !== data.size) throw misfit;
  return bounds.map((bound) => first + bound);
}
