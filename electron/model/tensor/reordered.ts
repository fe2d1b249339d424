// Tensors whose elements a file keeps in another order than row-major.
import { checkRange, type ByteSource } from '../../io/byte-source';
import { packedSize } from '../element-type';
import { elementCount, packedTensor, type Tensor, type TensorHeader } from './tensor';

/** How many stored elements an index along one axis moves an element by. */
export type AxisOffset = (index: number) => number;

/** The offsets of axes that are stored in this order, outermost first. */
export function offsetsInOrder(shape: readonly number[], order: readonly number[]): AxisOffset[] {
  return shape.map((_, axis) => {
    const stride = elementCount(order.slice(order.indexOf(axis) + 1).map((inner) => shape[inner]));
    return (index) => index * stride;
  });
}

/** Reads in row-major order. The elements must take whole bytes. */
export function reorderedTensor(
  header: TensorHeader,
  bytes: ByteSource,
  offsets: readonly AxisOffset[],
): Tensor {
  const { elementType, shape } = header;
  const width = elementType ? packedSize(elementType, 1) : 0;
  return packedTensor(header, reorderedBytes(bytes, shape, width, offsets));
}

/** Shows elements of `width` bytes in row-major order. It is only read in whole elements. */
export function reorderedBytes(
  bytes: ByteSource,
  shape: readonly number[],
  width: number,
  offsets: readonly AxisOffset[],
): ByteSource {
  const size = width * elementCount(shape);
  // In a transposed matrix every row spans all the data, so the span is kept until the last row.
  let span: { start: number; data: Buffer } | undefined;

  function storedOffset(element: number): number {
    let offset = 0;
    for (let axis = shape.length - 1, rest = element; axis >= 0; axis--) {
      offset += offsets[axis](rest % shape[axis]);
      rest = Math.floor(rest / shape[axis]);
    }
    return offset * width;
  }

  function read(offset: number, length: number): Buffer {
    checkRange(size, offset, length);
    const result = Buffer.allocUnsafe(length);
    if (length === 0) return result;
    const sources = new Float64Array(length / width).map((_, i) =>
      storedOffset(offset / width + i),
    );
    const start = sources.reduce((a, b) => Math.min(a, b));
    const end = sources.reduce((a, b) => Math.max(a, b)) + width;
    checkRange(bytes.size, start, end - start);
    if (!span || start < span.start || end > span.start + span.data.length) {
      span = { start, data: bytes.read(start, Math.min(2 * (end - start), bytes.size - start)) };
    }
    for (let i = 0; i < sources.length; i++) {
      const from = sources[i] - span.start;
      for (let byte = 0; byte < width; byte++) result[i * width + byte] = span.data[from + byte];
    }
    if (offset + length === size) span = undefined;
    return result;
  }
  return { size, read, verify: bytes.verify };
}
