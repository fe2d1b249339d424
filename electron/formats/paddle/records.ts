// A weights file is a run of records, each a header and then the elements. They have no names.
import { paddle } from '#generated/paddle.js';
import { formatCount } from '../../contract/wording';
import type { InputError } from '../../io/input-error';
import type { WireCursor } from '../../io/protobuf/wire';
import { packedSize, type ElementType } from '../../model/element-type';
import { elementCount } from '../../model/tensor/tensor';
import { elementTypeOf } from './element-types';

export interface WeightRecord {
  readonly elementType: ElementType;
  readonly shape: readonly number[];
  /** Of the elements. The end is as declared, and may lie beyond the file. */
  readonly start: number;
  readonly end: number;
}

/** Both are far above real use, and keep a file of another kind from being read at length. */
const MOST_LEVELS = 16;
const LONGEST_DESCRIPTION = 1024;

/** Undefined if the file ends within the header. Throws a `fault` if no record lies there. */
export function recordAt(
  cursor: WireCursor,
  start: number,
  fault: (clause: string) => InputError,
): WeightRecord | undefined {
  const { size } = cursor.source;
  const noRecord = (): InputError => fault(`has no tensor at byte ${formatCount(start)}`);
  let offset = start;
  /** Beyond the end there are zeros, so that one check of the offset serves for all reads. */
  const next = (width: 4 | 8): number => {
    offset += width;
    if (offset > size) return 0;
    const reader = cursor.readerAt(offset - width);
    return width === 4 ? reader.fixed32() : reader.fixed32() + reader.fixed32() * 2 ** 32;
  };

  if (next(4) !== 0) throw noRecord();
  const levels = next(8);
  if (levels > MOST_LEVELS) throw noRecord();
  for (let level = 0; level < levels; level++) {
    const length = next(8);
    offset += length;
  }
  if (next(4) !== 0) throw noRecord();
  const length = next(4);
  if (length > LONGEST_DESCRIPTION) throw noRecord();
  const elements = offset + length;
  if (elements > size) return undefined;

  const description = decodeDescription(cursor.bytes(offset, elements));
  const elementType = elementTypeOf(description?.dataType);
  const shape = description?.dims.map((each) => each.toNumber()) ?? [];
  if (!elementType || elementType === 'string' || shape.some((each) => each < 0)) throw noRecord();
  const end = elements + packedSize(elementType, elementCount(shape));
  return { elementType, shape, start: elements, end };
}

function decodeDescription(bytes: Buffer): paddle.VarType.TensorDesc | undefined {
  try {
    return paddle.VarType.TensorDesc.decode(bytes);
  } catch {
    return undefined;
  }
}
