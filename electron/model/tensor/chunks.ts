// Reading a tensor of any size, a little at a time.
import type { Job } from '../../contract/job';
import { ELEMENT_TYPES } from '../element-type';
import { subJob } from '../job';
import { elementCount, type Elements, type Tensor } from './tensor';

/** A chunk has as many elements as stay in a processor's cache while they are worked on. */
export const CHUNK = 1 << 16;

/** Throws an `InputError` if a checksum shows the data to be damaged. */
export function* verify(tensor: Tensor): Job<void> {
  // The pass happens only once, so it has no share of its caller's progress.
  if (tensor.verify) yield* subJob(tensor.verify(), 0, 0);
}

/** Hands over all elements in order. They are valid only until `visit` returns. */
export function* eachChunk(
  tensor: Tensor,
  visit: (elements: Elements, start: number) => void,
): Job<void> {
  yield* verify(tensor);
  // The shape of an unreadable tensor may be anything.
  const total = tensor.error ? 0 : elementCount(tensor.shape);
  const room = new Float64Array(Math.min(CHUNK, total));
  // An empty tensor is read too, since that may fail.
  for (let start = 0; start === 0 || start < total; start += CHUNK) {
    if (start > 0) yield start / total;
    visit(tensor.read(start, Math.min(CHUNK, total - start), room), start);
  }
}

export function isComplex({ elementType }: Tensor): boolean {
  return elementType !== undefined && ELEMENT_TYPES[elementType].family === 'complex';
}

/** One number an element, to measure or plot: a complex number's magnitude, and none for text. */
export function realsOf(tensor: Tensor, elements: Elements): Float64Array {
  if (Array.isArray(elements)) return new Float64Array();
  if (!(elements instanceof Float64Array)) return Float64Array.from<bigint>(elements, Number);
  if (!isComplex(tensor)) return elements;
  return Float64Array.from({ length: elements.length / 2 }, (_, i) =>
    Math.hypot(elements[2 * i], elements[2 * i + 1]),
  );
}

/** Reads elements at rising offsets, a block at a time, in the form that `convert` gives them. */
export class BlockReader<Item> {
  private start = 0;
  private items: ArrayLike<Item> = [];
  private readonly total: number;

  constructor(
    private readonly tensor: Tensor,
    private readonly blockSize: number,
    private readonly convert: (elements: Elements) => ArrayLike<Item>,
  ) {
    this.total = elementCount(tensor.shape);
  }

  at(offset: number): Item {
    if (offset < this.start || offset >= this.start + this.items.length) {
      const count = Math.min(this.blockSize, this.total - offset);
      this.items = this.convert(this.tensor.read(offset, count));
      this.start = offset;
    }
    return this.items[offset - this.start];
  }
}
