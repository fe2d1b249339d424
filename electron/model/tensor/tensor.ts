import type { Job } from '../../contract/job';
import type { ByteSource } from '../../io/byte-source';
import { FileError, InputError, type DataErrorKind } from '../../io/input-error';
import { packedSize, type ElementType } from '../element-type';
import type { TensorType } from '../value-type';
import { readPacked, type Elements } from './packed';

export type { Elements };

export interface TensorHeader {
  readonly name: string;
  readonly elementType: ElementType | undefined;
  readonly shape: readonly number[];
  /** How and where the file keeps the data, in words. */
  readonly storage: string;
  /** The file's own key for it, where the name is worked out from the graph. */
  readonly key?: string;
  /** Equal for tensors that share their bytes, in a format where they can. See `placeOf`. */
  readonly place?: string;
  /** The bytes of the file that count for it, where it overlaps others or has none of its own. */
  readonly ownBytes?: number;
  readonly isSparse?: boolean;
  /** The axis along which it has scales of its own. */
  readonly channelAxis?: number;
  /** The smaller form that the file holds, if the elements are worked out from one. */
  readonly compression?: { readonly method: string; readonly bytes: number };
}

/** A stored tensor. Its data stays in the file until it is read. */
export interface Tensor extends TensorHeader {
  /** Why the data cannot be read, where that shows without reading it. */
  readonly error?: string;
  readonly errorKind?: DataErrorKind;
  /** The error is that of a whole file, and so is reported once for all its tensors. */
  readonly lacksFile?: boolean;
  /** The real numbers that its elements are codes for, where the file says so with the tensor. */
  readonly dequantized?: Tensor;
  /** The other way round: what the file holds, for a format whose tools give only real numbers. */
  readonly codes?: Tensor;
  /** Holds the data to its file's checksum, once. Whatever shows or saves the values runs it first. */
  readonly verify?: () => Job<void>;
  /** Throws an `InputError` if the data cannot be read. The result may be a part of `room`. */
  read(start: number, count: number, room?: Float64Array): Elements;
}

export function elementCount(shape: readonly number[]): number {
  return shape.reduce((product, size) => product * size, 1);
}

export function typeOfTensor({ elementType, shape, isSparse }: TensorHeader): TensorType {
  return { kind: 'tensor', elementType, shape, isSparse };
}

export function unreadableTensor(
  header: TensorHeader,
  error: string,
  errorKind?: DataErrorKind,
): Tensor {
  return {
    ...header,
    error,
    errorKind,
    read() {
      throw new InputError(error, errorKind);
    },
  };
}

/** One of many tensors that cannot be read for the same reason, and so share one warning. */
export function unavailableTensor(
  header: TensorHeader,
  error: string,
  kind?: DataErrorKind,
): Tensor {
  return { ...unreadableTensor(header, error, kind), lacksFile: true };
}

/** The tensor that `make` gives or, if that throws an `InputError`, one that says why. */
export function tensorOrError(header: TensorHeader, make: () => Tensor): Tensor {
  try {
    if (header.shape.some((size) => size < 0)) throw new InputError('it has a negative dimension');
    if (!Number.isSafeInteger(elementCount(header.shape))) {
      throw new InputError('its shape is impossibly large');
    }
    return make();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      ...unreadableTensor(header, error.message, error.kind),
      lacksFile: error instanceof FileError,
    };
  }
}

/** A tensor whose elements lie packed and little-endian in `bytes`. */
export function packedTensor(header: TensorHeader, bytes: ByteSource): Tensor {
  const { elementType, shape } = header;
  if (!elementType) return unreadableTensor(header, 'its element type is unknown', 'element-type');
  if (elementType === 'string') return unreadableTensor(header, 'strings cannot be packed');
  const needed = packedSize(elementType, elementCount(shape));
  if (bytes.size !== needed) {
    const error = `it has ${bytes.size} bytes of data, and its type and shape need ${needed}`;
    return unreadableTensor(header, error, 'length');
  }
  return {
    ...header,
    verify: bytes.verify,
    read: (start, count, room) => readPacked(bytes, elementType, start, count, room),
  };
}

/** Bytes that have no known structure, as a tensor. */
export function bytesTensor(name: string, bytes: ByteSource, storage: string): Tensor {
  return packedTensor({ name, elementType: 'uint8', shape: [bytes.size], storage }, bytes);
}
