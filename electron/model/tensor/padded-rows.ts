import { bufferSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { packedSize, type ElementType } from '../element-type';
import { readNumbers } from './derived';
import { readPacked } from './packed';
import { elementCount, tensorOrError, type Tensor } from './tensor';

/** A tensor of bytes as the sub-byte elements packed into it. Each row starts on a byte of its own. */
export function unpackedRows(
  bytes: Tensor,
  elementType: ElementType,
  shape: readonly number[],
): Tensor {
  const { name, storage, place } = bytes;
  const header = { name, elementType, shape, storage, place };
  const [rows, columns] = [elementCount(shape.slice(0, -1)), shape.at(-1) ?? 1];
  const rowBytes = elementCount(bytes.shape) / rows;

  const read: Tensor['read'] = (start, count) => {
    const firstRow = Math.floor(start / columns);
    const rowCount = Math.ceil((start + count) / columns) - firstRow;
    const packed = Uint8Array.from(readNumbers(bytes, firstRow * rowBytes, rowCount * rowBytes));
    const codes = new Float64Array(rowCount * columns);
    for (let row = 0; row < rowCount; row++) {
      const source = bufferSource(packed.subarray(row * rowBytes));
      readPacked(source, elementType, 0, columns, codes.subarray(row * columns));
    }
    return codes.subarray(start % columns, (start % columns) + count);
  };
  return tensorOrError(header, () => {
    if (bytes.error) throw new InputError(bytes.error, bytes.errorKind);
    if (!Number.isInteger(rowBytes) || rowBytes < packedSize(elementType, columns)) {
      throw new InputError(`it is too short for ${rows} rows of ${columns}`, 'length');
    }
    return { ...header, read, verify: bytes.verify };
  });
}
