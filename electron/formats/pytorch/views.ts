// A tensor is a view of a storage, by an offset and strides. Several may share one.
import { sum } from 'd3';
import { formatBytes, formatCount } from '../../contract/wording';
import { sliceSource, type ByteSource } from '../../io/byte-source';
import { InputError, unlessRefused } from '../../io/input-error';
import { ELEMENT_TYPES } from '../../model/element-type';
import { groupBy } from '../../model/group-by';
import { byteSwapped } from '../../model/tensor/packed';
import { reorderedTensor } from '../../model/tensor/reordered';
import {
  elementCount,
  packedTensor,
  tensorOrError,
  unavailableTensor,
  type Tensor,
} from '../../model/tensor/tensor';
import { elementTypeOf, widthOf } from './element-types';

/** A stride of 0 lets a few bytes stand for any number of elements, which a scan would all visit. */
const MAX_REPEATED_ELEMENTS = 2 ** 24;

let storageCount = 0;

export class Storage {
  readonly id = storageCount++;

  /** `open` throws an `InputError` if the data is missing. */
  constructor(
    readonly label: string,
    readonly open: () => ByteSource,
    readonly isBigEndian = false,
  ) {}
}

/** The offset and the strides count elements. */
export interface View {
  readonly storage: Storage;
  readonly dtype: string;
  readonly offset: number;
  readonly shape: readonly number[];
  readonly strides: readonly number[];
}

export function tensorOfView(name: string, view: View): Tensor {
  const { storage, dtype, offset, shape, strides } = view;
  const elementType = elementTypeOf(dtype);
  const isInOrder = isRowMajor(view);
  const where = [
    `in ${storage.label}`,
    offset > 0 && `from element ${formatCount(offset)}`,
    !isInOrder && `with strides ${strides.join(', ')}`,
  ];
  const header = {
    name,
    elementType,
    shape,
    storage: where.filter(Boolean).join(', '),
    place: placeOf(view),
  };
  if (!elementType)
    return unavailableTensor(header, `their type, ${dtype}, is not read`, 'encoding');

  return tensorOrError(header, () => {
    const width = ELEMENT_TYPES[elementType].bits / 8;
    const [span, data] = [spanOf(view), storage.open()];
    const start = span > 0 ? offset * width : 0;
    if (start + span * width > data.size) {
      const sizes = `needs ${formatCount(start + span * width)} bytes of a storage that has ${formatCount(data.size)}`;
      throw new InputError(`it ${sizes}`, 'length');
    }
    if (elementCount(shape) > Math.max(span, MAX_REPEATED_ELEMENTS)) {
      throw new InputError('it repeats its stored elements too often to be read', 'encoding');
    }
    const stored = sliceSource(data, start, span * width);
    const bytes = storage.isBigEndian ? byteSwapped(stored, elementType) : stored;
    if (isInOrder) return packedTensor(header, bytes);
    return reorderedTensor(
      header,
      bytes,
      strides.map((stride) => (index: number) => index * stride),
    );
  });
}

function isRowMajor({ shape, strides }: View): boolean {
  let expected = 1;
  for (let axis = shape.length - 1; axis >= 0; expected *= shape[axis--]) {
    if (shape[axis] > 1 && strides[axis] !== expected) return shape.includes(0);
  }
  return true;
}

/** The elements of the storage from a view's first to its last. */
function spanOf({ shape, strides }: View): number {
  return shape.includes(0) ? 0 : 1 + sum(shape, (size, axis) => (size - 1) * strides[axis]);
}

/** How many stored elements a view covers. */
function coverOf(view: View): number {
  const stepped = view.shape.filter((_, axis) => view.strides[axis] > 0);
  return Math.min(elementCount(stepped), spanOf(view));
}

/** Equal for views of the same elements, in whatever arrangement. */
function placeOf(view: View): string | undefined {
  const { storage, dtype, offset, shape, strides } = view;
  const span = spanOf(view);
  if (span === 0) return undefined;
  const axes = coverOf(view) === span ? [] : shape.map((size, axis) => `${size}*${strides[axis]}`);
  return `torch ${storage.id} ${dtype} ${offset}+${span} ${axes.sort().join()}`;
}

/** What a view adds to those that it overlaps. */
export interface Share {
  readonly elements: number;
  /** One view of each storage also stands for the bytes that none covers. */
  readonly bytes: number;
}

export class Sharing {
  private readonly shares = new Map<string | undefined, Share>();
  private unusedBytes = 0;

  constructor(views: readonly View[]) {
    const distinct = new Map(views.map((view) => [placeOf(view), view]));
    distinct.delete(undefined);
    for (const [storage, alike] of groupBy(distinct.values(), (view) => view.storage)) {
      const size = unlessRefused(() => storage.open().size);
      if (size !== undefined) this.divide(size, alike);
    }
  }

  /** Views of the same elements have one share, and a `place` by which it is counted once. */
  of({ place }: Tensor): Share | undefined {
    return this.shares.get(place);
  }

  /** Saving a slice saves all of the tensor that it was cut from. */
  get unused(): string | undefined {
    return this.unusedBytes > 0 ? formatBytes(this.unusedBytes) : undefined;
  }

  /** Views with gaps, such as a matrix's columns, are taken not to overlap while there is room. */
  private divide(size: number, views: readonly View[]): void {
    const width = widthOf(views[0].dtype);
    if (!width || views.some((view) => (view.offset + spanOf(view)) * width > size)) return;
    const isDense = (view: View): boolean => coverOf(view) === spanOf(view);
    const sorted = views.toSorted(
      (a, b) => a.offset - b.offset || spanOf(b) - spanOf(a) || coverOf(b) - coverOf(a),
    );
    let [reach, room] = [0, Math.floor(size / width)];
    const counts = sorted.map((view) => {
      const end = view.offset + spanOf(view);
      const count = Math.min(Math.max(end - Math.max(reach, view.offset), 0), coverOf(view), room);
      if (isDense(view)) reach = Math.max(reach, end);
      room -= count;
      return count;
    });
    this.unusedBytes += room * width;
    sorted.forEach((view, i) => {
      const bytes = (counts[i] + (i === 0 ? room : 0)) * width;
      this.shares.set(placeOf(view), { elements: counts[i], bytes });
    });
  }
}
