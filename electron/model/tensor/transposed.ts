// A tensor with its last two axes exchanged, read a band of rows at a time.
import { isComplex } from './chunks';
import { readNumbers } from './derived';
import type { Tensor } from './tensor';

/** Each band takes a read of every stored row, so bands are large. */
const BAND_ELEMENTS = 1 << 23;

/** Its elements must be plain numbers. */
export function canBeTransposed(tensor: Tensor): boolean {
  const isPlain = !['int64', 'uint64', 'string'].includes(tensor.elementType ?? '');
  return isPlain && !isComplex(tensor) && tensor.shape.length >= 2;
}

export function transposedTensor(tensor: Tensor, bandElements = BAND_ELEMENTS): Tensor {
  const { name, elementType, storage, error, verify } = tensor;
  const [width, height] = tensor.shape.slice(-2);
  let band = { start: 0, elements: new Float64Array() };

  function bandFrom(row: number): typeof band {
    const first = row % height;
    const rows = Math.min(Math.ceil(bandElements / width), height - first);
    const origin = (row - first) * width;
    const whole = rows === height ? readNumbers(tensor, origin, width * height) : undefined;
    const elements = new Float64Array(rows * width);
    for (let column = 0; column < width; column++) {
      const start = column * height + first;
      const line =
        whole?.subarray(start, start + rows) ?? readNumbers(tensor, origin + start, rows);
      for (let i = 0; i < rows; i++) elements[i * width + column] = line[i];
    }
    return { start: row * width, elements };
  }

  function read(start: number, count: number): Float64Array {
    const result = new Float64Array(count);
    for (let done = 0; done < count;) {
      const at = start + done;
      if (at < band.start || at >= band.start + band.elements.length) {
        band = bandFrom(Math.floor(at / width));
      }
      const part = band.elements.subarray(at - band.start, at - band.start + count - done);
      result.set(part, done);
      done += part.length;
    }
    return result;
  }
  const shape = [...tensor.shape.slice(0, -2), height, width];
  return { name, elementType, shape, storage, error, verify, read };
}
