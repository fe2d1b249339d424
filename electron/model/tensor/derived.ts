// Tensors that a file keeps in a smaller form, and whose elements are worked out as they are read.
import { InputError } from '../../io/input-error';
import { packedSize } from '../element-type';
import { elementCount, type Tensor } from './tensor';

/** The bytes that these tensors take in their file. */
export function storedSize(tensors: Iterable<Tensor>): number {
  let bytes = 0;
  for (const { compression, elementType, shape } of tensors) {
    bytes += compression?.bytes ?? (elementType ? packedSize(elementType, elementCount(shape)) : 0);
  }
  return bytes;
}

export function readNumbers(
  tensor: Tensor,
  start = 0,
  count = elementCount(tensor.shape),
): Float64Array {
  const elements = tensor.read(start, count);
  if (elements instanceof Float64Array) return elements;
  throw new InputError(
    `“${tensor.name}” is of the type ${tensor.elementType}, which cannot be used here`,
  );
}

/**
 * Maps an element to the entry that covers it, both as flat offsets, in a table that has one entry
 * for each equal block of a tensor. An axis of size 1 in the table is covered whole.
 */
export function blockIndexer(
  shape: readonly number[],
  blocks: readonly number[],
): (offset: number) => number {
  if (elementCount(blocks) === 1) return () => 0;
  if (blocks.length !== shape.length || shape.some((size, axis) => size % blocks[axis] !== 0)) {
    throw new InputError(
      `its shape ${shape.join('×')} cannot be cut into ${blocks.join('×')} blocks`,
    );
  }
  return (offset) => {
    let [entry, stride, rest] = [0, 1, offset];
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      entry += Math.floor(((rest % shape[axis]) * blocks[axis]) / shape[axis]) * stride;
      stride *= blocks[axis];
      rest = Math.floor(rest / shape[axis]);
    }
    return entry;
  };
}
