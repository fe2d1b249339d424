import { bufferSource } from '../../electron/io/byte-source';
import { listedTensor } from '../../electron/model/tensor/listed';
import { elementCount, packedTensor } from '../../electron/model/tensor/tensor';

export function tensorOf(elementType, items, shape = [items.length]) {
  return listedTensor({ name: 't', elementType, shape, storage: '' }, items);
}

/** A tensor that lies in these bytes, as a file would hold it. */
export function tensorIn(elementType, array: ArrayBufferView, shape: number[]) {
  const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
  return packedTensor({ name: 't', elementType, shape, storage: '' }, bufferSource(bytes));
}

/** 0, 1, 2 and so on, so that each value tells its own offset. */
export function counting(...shape: number[]) {
  const offsets = Float32Array.from({ length: elementCount(shape) }, (_, i) => i);
  return tensorIn('float32', offsets, shape);
}

export const allOf = (tensor) => [...tensor.read(0, elementCount(tensor.shape))];
