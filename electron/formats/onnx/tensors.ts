import type Long from 'long';
import { counted, formatCount } from '../../contract/wording';
import { lazySource, placeOf, sliceSource, type ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import { openWeights } from '../../io/impostors';
import { InputError } from '../../io/input-error';
import { fieldBytes, type DecodingNotes } from '../../io/protobuf/decode';
import { fixedWidthVarints, packFloats, packIntegers } from '../../io/protobuf/numbers';
import { asBuffer, decodeName } from '../../io/text';
import { ELEMENT_TYPES, packedSize, type ElementType } from '../../model/element-type';
import { sparseTensor } from '../../model/tensor/sparse';
import { elementCount, packedTensor, tensorOrError } from '../../model/tensor/tensor';
import { unreadableTensor, type Tensor, type TensorHeader } from '../../model/tensor/tensor';
import { DataLocation, type SparseTensorProto, type TensorProto } from './messages';
import { elementTypeOf } from './types';

type NumberField = 'floatData' | 'doubleData' | 'int32Data' | 'int64Data' | 'uint64Data';

/** Where each type's numbers are when they are not raw. All the others use `int32Data`. */
const NUMBER_FIELDS: Partial<Record<ElementType, NumberField>> = {
  float32: 'floatData',
  complex64: 'floatData',
  float64: 'doubleData',
  complex128: 'doubleData',
  int64: 'int64Data',
  uint32: 'uint64Data',
  uint64: 'uint64Data',
};

export function numberFieldOf(type: ElementType): NumberField {
  return NUMBER_FIELDS[type] ?? 'int32Data';
}

const NO_DATA = 'the file holds no data for it';

/** Turns tensor messages into tensors. It never throws: an error stays with its tensor. */
export class TensorReader {
  constructor(
    private readonly notes: DecodingNotes,
    private readonly folder: Folder,
  ) {}

  dense(proto: TensorProto): Tensor {
    const header: TensorHeader = {
      name: proto.name ?? '',
      elementType: elementTypeOf(proto.dataType),
      shape: readDims(proto.dims),
      storage: 'in the model file',
    };
    const damage = this.notes.damage(proto);
    if (damage) return unreadableTensor(header, damage);
    return tensorOrError(header, () => this.withData(header, proto));
  }

  sparse(proto: SparseTensorProto): Tensor {
    const values = this.dense(proto.values ?? {});
    const header: TensorHeader = {
      name: values.name,
      elementType: values.elementType,
      shape: readDims(proto.dims),
      storage: `sparse, ${counted(elementCount(values.shape), 'stored value')}`,
      isSparse: true,
    };
    const indices = this.dense(proto.indices ?? {});
    return tensorOrError(header, () => sparseTensor(header, values, indices));
  }

  private withData(header: TensorHeader, proto: TensorProto): Tensor {
    const { elementType, shape } = header;
    if (!elementType)
      throw new InputError(`its element type ${proto.dataType ?? 0} is unknown`, 'element-type');
    if (elementType === 'string') return this.strings(header, proto);

    const count = elementCount(shape);
    if (proto.dataLocation === DataLocation.EXTERNAL) return this.external(header, proto);
    const raw = fieldBytes(this.notes, proto, 'rawData');
    const bytes = raw.size > 0 ? raw : this.typedBytes(proto, elementType, count);
    if (bytes.size === 0 && count > 0) throw new InputError(NO_DATA, 'left-out');
    return packedTensor(header, bytes);
  }

  private external(header: TensorHeader, proto: TensorProto): Tensor {
    const { location, offset } = externalPlace(proto);
    const located = { ...header, storage: `in ${location}, from byte ${formatCount(offset)}` };
    try {
      const bytes = externalBytes(proto, this.folder);
      return packedTensor({ ...located, place: placeOf(bytes) }, bytes);
    } catch (error) {
      if (!(error instanceof InputError) || error.kind !== 'short-file') throw error;
      return unreadableTensor(located, error.message, error.kind);
    }
  }

  /**
   * Shows a typed field as the bytes that `raw_data` would hold. That is exact, since its entries
   * are bit patterns for small floats and whole packed bytes for sub-byte types.
   */
  private typedBytes(proto: TensorProto, type: ElementType, count: number): ByteSource {
    const field = numberFieldOf(type);
    const { bits, family } = ELEMENT_TYPES[type];
    const width = Math.ceil(bits / (family === 'complex' ? 16 : 8));
    const needed = packedSize(type, count);

    const skipped = this.notes.skipped(proto, field);
    if (!skipped) {
      const size = (proto[field]?.length ?? 0) * width;
      return lazySource(size, () => packNumbers(proto, field, width));
    }
    const { payload } = skipped;
    if (!payload) {
      return lazySource(needed, () => {
        const bytes = packNumbers(skipped.decode(), field, width);
        if (bytes.length !== needed) throw miscount('number', bytes.length / width, needed / width);
        return bytes;
      });
    }
    if (field === 'floatData' || field === 'doubleData' || payload.size === 0) return payload;
    return fixedWidthVarints(payload, needed / width, width);
  }

  private strings(header: TensorHeader, proto: TensorProto): Tensor {
    const skipped = this.notes.skipped(proto, 'stringData');
    const needed = elementCount(header.shape);
    const checked = (entries: Uint8Array[] | null | undefined): Uint8Array[] => {
      const found = entries?.length ?? 0;
      if (found === needed) return entries ?? [];
      throw miscount('string', found, needed);
    };
    let entries = skipped ? undefined : checked(proto.stringData);
    return {
      ...header,
      read(start, count) {
        entries ??= checked(skipped?.decode().stringData);
        return entries.slice(start, start + count).map((bytes) => decodeName(asBuffer(bytes)));
      },
    };
  }
}

export function externalPlace(proto: TensorProto): {
  location: string;
  offset: number;
  length?: number;
} {
  const entries = new Map(proto.externalData?.map(({ key, value }) => [key, value]));
  const location = entries.get('location');
  if (!location) throw new InputError('it is marked as external but names no file', 'missing-file');
  const offset = byteCount('offset', entries.get('offset')) ?? 0;
  return { location, offset, length: byteCount('length', entries.get('length')) };
}

/** The data of a tensor that keeps it in another file. Throws an `InputError` if it is not there. */
export function externalBytes(proto: TensorProto, folder: Folder): ByteSource {
  const { location, offset, length: stated } = externalPlace(proto);
  const file = openWeights(folder, location);
  // With no length, or 0, the tensor may be followed by others, so its type and shape decide.
  const type = elementTypeOf(proto.dataType);
  const length = stated || (type ? packedSize(type, elementCount(readDims(proto.dims))) : 0);
  if (offset + length <= file.size) return sliceSource(file, offset, length);
  const sizes = `${formatCount(file.size)} bytes, and ${formatCount(offset + length)} are needed`;
  throw new InputError(`the file “${location}” has only ${sizes}`, 'short-file');
}

function readDims(dims: Long[] | null | undefined): number[] {
  return (dims ?? []).map((size) => size.toNumber());
}

function miscount(noun: string, found: number, needed: number): InputError {
  return new InputError(
    `it has ${counted(found, noun)}, and its shape needs ${formatCount(needed)}`,
    'length',
  );
}

function byteCount(key: string, text: string | null | undefined): number | undefined {
  if (!text) return undefined;
  if (!/^\d{1,15}$/.test(text)) throw new InputError(`its external ${key} “${text}” is no size`);
  return Number(text);
}

function packNumbers(proto: TensorProto, field: NumberField, width: number): Uint8Array {
  if (field === 'floatData' || field === 'doubleData') return packFloats(proto[field], width);
  return packIntegers(proto[field] ?? [], width);
}
