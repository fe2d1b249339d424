// The ways in which a compressed weight's values are worked out from its parts.
import { bufferSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import { ELEMENT_TYPES, type ElementType } from '../../../model/element-type';
import { CHUNK } from '../../../model/tensor/chunks';
import { blockIndexer, readNumbers } from '../../../model/tensor/derived';
import { listedTensor } from '../../../model/tensor/listed';
import { readPacked } from '../../../model/tensor/packed';
import { elementCount, type Tensor } from '../../../model/tensor/tensor';

/** An operation's stored arguments, by parameter. */
export type Given = ReadonlyMap<string, Tensor>;
export type Reader = (start: number, count: number) => Float64Array;

export function need(given: Given, parameter: string): Tensor {
  const tensor = given.get(parameter);
  if (!tensor) throw new InputError(`its ${parameter} is not a stored value`);
  return tensor;
}

export function cast(given: Given): Reader {
  return (start, count) => readNumbers(need(given, 'source_val'), start, count);
}

/** Scale and zero point are each a scalar, or a vector along one axis. */
export function affine(given: Given, shape: readonly number[]): Reader {
  const axis = (readNumbers(need(given, 'axis'))[0] + shape.length) % shape.length;
  const alongAxis = (tensor: Tensor): Tensor => ({
    ...tensor,
    shape: shape.map((_, each) => (each === axis ? elementCount(tensor.shape) : 1)),
  });
  const [scale, zeroPoint] = ['scale', 'zero_point'].map((name) => alongAxis(need(given, name)));
  return shiftAndScale(need(given, 'quantized_data'), zeroPoint, scale);
}

export function blockwise(given: Given): Reader {
  return shiftAndScale(need(given, 'data'), given.get('offset'), need(given, 'scale'));
}

function shiftAndScale(data: Tensor, offset: Tensor | undefined, scale: Tensor): Reader {
  const lookUp = (table: Tensor): ((at: number) => number) => {
    const [entries, indexOf] = [readNumbers(table), blockIndexer(data.shape, table.shape)];
    return (at) => entries[indexOf(at)];
  };
  const [offsetAt, scaleAt] = [offset ? lookUp(offset) : () => 0, lookUp(scale)];
  return (start, count) =>
    readNumbers(data, start, count).map(
      (code, i) => (code - offsetAt(start + i)) * scaleAt(start + i),
    );
}

/** Before iOS 18 the palette is a plain list, and the indices are packed into a list of bytes. */
export function paletteBits(given: Given): number {
  const { shape } = need(given, 'lut');
  return Math.log2(shape.at(shape.length === 1 ? 0 : -2) ?? 1);
}

export function palette(given: Given, shape: readonly number[]): Reader {
  const [lut, indices] = [need(given, 'lut'), need(given, 'indices')];
  const entries = readNumbers(lut);
  if (lut.shape.length === 1) {
    const readCodes = bitsOf(indices, paletteBits(given));
    return (start, count) => readCodes(start, count).map((code) => entries[code]);
  }

  const [size, width] = lut.shape.slice(-2);
  const groupOf = blockIndexer(indices.shape, lut.shape.slice(0, -2));
  // Each index stands for `width` elements, which lie along one axis.
  const axis = width === 1 ? -1 : readNumbers(need(given, 'vector_axis'))[0];
  const stride = elementCount(shape.slice(((axis + shape.length) % shape.length) + 1));
  const rowOf = (at: number): number => Math.floor(at / (stride * width)) * stride;
  return (start, count) => {
    if (count === 0) return new Float64Array();
    const first = rowOf(start);
    const codes = readNumbers(indices, first, rowOf(start + count - 1) + stride - first);
    return Float64Array.from({ length: count }, (_, i) => {
      const index = rowOf(start + i) + ((start + i) % stride);
      const place = Math.floor((start + i) / stride) % width;
      return entries[(groupOf(index) * size + codes[index - first]) * width + place];
    });
  };
}

export function sparse(given: Given): Reader {
  const [mask, values] = [need(given, 'mask'), need(given, 'nonzero_data')];
  const readMask: Reader =
    mask.elementType === 'uint8'
      ? bitsOf(mask, 1)
      : (start, count) => readNumbers(mask, start, count);
  const sum = (bits: Float64Array): number => bits.reduce((total, bit) => total + bit, 0);
  // An element's place among the values depends on all before it, so reading in order is cheapest.
  let [position, taken] = [0, 0];
  return (start, count) => {
    if (start < position) [position, taken] = [0, 0];
    taken += sum(readMask(position, start - position));
    const bits = readMask(start, count);
    const stored = readNumbers(values, taken, sum(bits));
    [position, taken] = [start + count, taken + stored.length];
    let next = 0;
    return bits.map((bit) => (bit ? stored[next++] : 0));
  };
}

/** Codes that are stored sparse, as a dense tensor of them with 0 in the gaps. */
export function spread(mask: Tensor, codes: Tensor): Tensor {
  const given = new Map(Object.entries({ mask, nonzero_data: codes }));
  return { ...codes, shape: mask.shape, read: sparse(given) };
}

/** The mask of a sparse palette's indices, with each bit repeated for the vector that it stands for. */
export function widenedMask(given: Given, shape: readonly number[]): Reader {
  const [mask, lut] = [need(given, 'indices_mask'), need(given, 'lut')];
  const width = lut.shape.at(-1) ?? 1;
  const bits = Array.from({ length: 2 * width }, (_, i) => Number(i >= width));
  const table = listedTensor({ ...lut, shape: [...mask.shape.map(() => 1), 2, width] }, bits);
  return palette(new Map([...given, ['lut', table], ['indices', mask]]), shape);
}

/** The elements of a dense tensor where a mask is 1. As with `sparse`, reading in order is cheapest. */
export function gathered(readDense: Reader, readMask: Reader, total: number): Reader {
  let [position, taken] = [0, 0];
  return (start, count) => {
    if (start < taken) [position, taken] = [0, 0];
    const numbers = new Float64Array(count);
    while (taken < start + count) {
      const size = Math.min(start + count - taken, total - position, CHUNK);
      if (size === 0) throw new InputError('its mask has too few ones for its values');
      const dense = readDense(position, size);
      readMask(position, size).forEach((bit, i) => {
        if (bit && taken++ >= start) numbers[taken - 1 - start] = dense[i];
      });
      position += size;
    }
    return numbers;
  };
}

/** Reads a list of bytes as the codes of `bits` bits that are packed into it. */
function bitsOf(bytes: Tensor, bits: number): Reader {
  const type = `uint${bits}` as ElementType;
  if (!(type in ELEMENT_TYPES) || bits > 8) throw new InputError('its palette has no usable size');
  return (start, count) => {
    // Eight codes fill a whole number of bytes.
    const firstByte = Math.floor(start / 8) * bits;
    const length = Math.ceil(((start + count) * bits) / 8) - firstByte;
    const packed = bufferSource(Uint8Array.from(readNumbers(bytes, firstByte, length)));
    return readPacked(packed, type, start % 8, count) as Float64Array;
  };
}
