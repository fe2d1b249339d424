import { InputError } from '../../io/input-error';
import { ELEMENT_TYPES } from '../element-type';
import { elementCount, unreadableTensor } from './tensor';
import type { Elements, Tensor, TensorHeader } from './tensor';

const CHUNK = 1 << 16;

/**
 * The dense view of a sparse tensor. For each of its `values`, `indices` holds either a flat
 * offset or one coordinate an axis.
 */
export function sparseTensor(header: TensorHeader, values: Tensor, indices: Tensor): Tensor {
  const stored = elementCount(values.shape);
  const axes = indices.shape.length === 2 ? header.shape : [elementCount(header.shape)];
  const fault = values.fault ?? (stored > 0 ? indices.fault : undefined);
  if (fault) return unreadableTensor(header, fault);
  if (stored > 0 && elementCount(indices.shape) !== stored * axes.length) {
    return unreadableTensor(header, 'its indices do not match its values in number');
  }
  const isComplex = header.elementType && ELEMENT_TYPES[header.elementType].family === 'complex';
  const places = isComplex ? 2 : 1;

  function read(start: number, count: number): Elements {
    const dense = zerosLike(values.read(0, 0), count * places);
    for (let first = 0; first < stored; first += CHUNK) {
      const size = Math.min(CHUNK, stored - first);
      const coordinates = indices.read(first * axes.length, size * axes.length);
      const chunk = values.read(first, size);
      for (let i = 0; i < size; i++) {
        const at = flatOffset(coordinates, i * axes.length, axes) - start;
        if (at < 0 || at >= count) continue;
        for (let place = 0; place < places; place++) {
          dense[at * places + place] = chunk[i * places + place];
        }
      }
    }
    return dense;
  }
  return { ...header, isSparse: true, read };
}

function flatOffset(coordinates: Elements, from: number, axes: readonly number[]): number {
  return axes.reduce((offset, size, axis) => {
    const coordinate = Number(coordinates[from + axis]);
    if (!(coordinate >= 0 && coordinate < size)) {
      throw new InputError(`its sparse index ${coordinate} lies outside its shape`);
    }
    return offset * size + coordinate;
  }, 0);
}

function zerosLike(sample: Elements, length: number): Elements {
  if (Array.isArray(sample)) return new Array<string>(length).fill('');
  if (sample instanceof BigInt64Array) return new BigInt64Array(length);
  if (sample instanceof BigUint64Array) return new BigUint64Array(length);
  return new Float64Array(length);
}
