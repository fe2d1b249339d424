import { bisectLeft } from 'd3';
import { InputError } from '../../io/input-error';
import { ELEMENT_TYPES } from '../element-type';
import { storedSize } from './derived';
import { elementCount, unreadableTensor } from './tensor';
import type { Elements, Tensor, TensorHeader } from './tensor';

/** The stored values, and their flat offsets in rising order. */
interface Entries {
  readonly values: Elements;
  readonly offsets: Float64Array;
  /** The index of the value that belongs at each offset. */
  readonly order: Uint32Array;
}

/**
 * The dense view of a sparse tensor. For each of its `values`, `indices` holds either a flat
 * offset or one coordinate an axis.
 */
export function sparseTensor(header: TensorHeader, values: Tensor, indices: Tensor): Tensor {
  const stored = elementCount(values.shape);
  const axes = indices.shape.length === 2 ? header.shape : [elementCount(header.shape)];
  const error = values.error ?? (stored > 0 ? indices.error : undefined);
  if (error) return unreadableTensor(header, error);
  if (stored > 0 && elementCount(indices.shape) !== stored * axes.length) {
    return unreadableTensor(header, 'its indices do not match its values in number');
  }
  const isComplex = header.elementType && ELEMENT_TYPES[header.elementType].family === 'complex';
  const places = isComplex ? 2 : 1;
  let entries: Entries | undefined;

  function read(start: number, count: number): Elements {
    const { offsets, order, ...rest } = (entries ??= readEntries(values, indices, axes));
    const dense = zerosLike(rest.values, count * places);
    for (let i = bisectLeft(offsets, start); offsets[i] < start + count; i++) {
      for (let place = 0; place < places; place++) {
        dense[(offsets[i] - start) * places + place] = rest.values[order[i] * places + place];
      }
    }
    return dense;
  }
  const compression = { method: 'values with their indices', bytes: storedSize([values, indices]) };
  return { ...header, isSparse: true, compression, read };
}

function readEntries(values: Tensor, indices: Tensor, axes: readonly number[]): Entries {
  const length = elementCount(values.shape);
  const coordinates = length > 0 ? indices.read(0, length * axes.length) : [];
  const offsets = Float64Array.from({ length }, (_, i) =>
    flatOffset(coordinates, i * axes.length, axes),
  );
  const order = Uint32Array.from(offsets.keys()).sort((a, b) => offsets[a] - offsets[b]);
  return { values: values.read(0, length), offsets: offsets.sort(), order };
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
