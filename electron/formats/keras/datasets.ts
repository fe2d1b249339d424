// The datasets of an HDF5 file as tensors.
import { formatCount } from '../../contract/wording';
import type { ByteSource } from '../../io/byte-source';
import type { Dataset } from '../../io/hdf5/hdf5';
import type { Data } from '../../io/hdf5/layout';
import { InputError, unlessRefused } from '../../io/input-error';
import { packedSize, type ElementType } from '../../model/element-type';
import { byteSwapped } from '../../model/tensor/packed';
import { packedTensor, tensorOrError } from '../../model/tensor/tensor';
import type { Tensor, TensorHeader } from '../../model/tensor/tensor';
import { elementTypeNamed } from './calls';

/** A dataset, before it is known what its weight is called. */
export interface Stored {
  readonly path: string;
  readonly dataset: Dataset;
  readonly fileName: string;
}

export function tensorOf({ path, dataset, fileName }: Stored, name: string): Tensor {
  const { shape } = dataset;
  const elementType = unlessRefused(() => elementTypeOf(dataset));
  const place = `in ${fileName}, as /${path}`;
  return tensorOrError({ name, key: path, elementType, shape, storage: place }, () => {
    const { className, size, isBigEndian } = dataset.type();
    if (!elementType) {
      throw new InputError(
        `its HDF5 type (${className}, ${size} bytes) is not read`,
        'element-type',
      );
    }
    const data = dataset.data();
    const header = { name, key: path, elementType, shape, storage: place + describe(data) };
    if (elementType === 'string') return textTensor(header, dataset, data.bytes);
    return packedTensor(header, isBigEndian ? byteSwapped(data.bytes, elementType) : data.bytes);
  });
}

function elementTypeOf(dataset: Dataset): ElementType | undefined {
  const { kind, size } = dataset.type();
  if (kind.endsWith('text')) return 'string';
  if (kind !== 'opaque') return elementTypeNamed(kind === 'bool' ? kind : `${kind}${8 * size}`);
  // HDF5 has no bfloat16, so Keras states it beside the bytes.
  const stated = elementTypeNamed(dataset.attributes().get('dtype')?.at(0));
  return stated && packedSize(stated, 1) === size ? stated : undefined;
}

function describe({ start, filters }: Data): string {
  if (filters) return `, in chunks${filters.length > 0 ? ` (${filters.join(', ')})` : ''}`;
  return start === undefined ? '' : `, from byte ${formatCount(start)}`;
}

function textTensor(header: TensorHeader, dataset: Dataset, bytes: ByteSource): Tensor {
  const { size } = dataset.type();
  if (size === 0) throw new InputError('its strings have no length');
  return {
    ...header,
    verify: bytes.verify,
    read: (start, count) => dataset.texts(bytes.read(start * size, count * size)),
  };
}
