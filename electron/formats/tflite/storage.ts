// Where a tensor's bytes are: in the FlatBuffer, after it, or in another file.
import { formatCount } from '../../contract/wording';
import { placeOf, sliceSource, type ByteSource } from '../../io/byte-source';
import { openWeights } from '../../io/impostors';
import { InputError } from '../../io/input-error';
import { decodeName } from '../../io/text';
import { elementCount, packedTensor, tensorOrError } from '../../model/tensor/tensor';
import type { Tensor, TensorHeader } from '../../model/tensor/tensor';
import type { ModelInput } from '../format';
import { placed, type Extent } from './field-types';
import { densified } from './sparsity';
import type { ModelTable, TensorTable } from './tables';
import { TENSOR_TYPES } from './types';

const PLAIN_PACKINGS = ['', 'unpacked'];

export class Storage {
  private readonly external: Map<number, ModelTable['externalBuffers'][number]>;

  constructor(
    private readonly input: ModelInput,
    private readonly model: ModelTable,
  ) {
    this.external = new Map(model.externalBuffers.map((buffer) => [buffer.id, buffer]));
  }

  /** Throws an `InputError` if the buffer is missing or cut off. */
  buffer(index: number): ByteSource {
    const extent = this.extentOf(index);
    if (!extent) throw new InputError(`the model has no buffer ${index}`);
    return within(this.input.file, extent, 'the file');
  }

  /** Converters give every tensor a buffer, and leave those of results empty. */
  holdsData({ buffer, externalBuffer }: TensorTable): boolean {
    return externalBuffer !== 0 || (buffer !== 0 && this.extentOf(buffer)?.size !== 0);
  }

  /** The numbers as they are stored. */
  tensor(name: string, table: TensorTable): Tensor {
    const { type, shape, buffer, externalBuffer, sparsity } = table;
    const place = externalBuffer ? `external buffer ${externalBuffer}` : `buffer ${buffer}`;
    const isAppended = (this.model.buffers.at(buffer)?.offset ?? 0) > 1;
    const header: TensorHeader = {
      name,
      elementType: TENSOR_TYPES[type],
      shape,
      storage: `in ${place}${isAppended ? ', after the FlatBuffer' : ''}`,
      place: elementCount(shape) > 0 ? place : undefined,
    };
    return tensorOrError(header, () => {
      const { elementType } = header;
      if (!elementType) throw new InputError(`its element type ${type} is unknown`, 'element-type');
      const bytes = externalBuffer ? this.externalBytes(externalBuffer) : this.buffer(buffer);
      // Several buffers may name the same bytes.
      const located = { ...header, place: placeOf(bytes) };
      if (elementType === 'string') return stringTensor(located, bytes);
      if (sparsity?.levels.length) return densified(located, bytes, sparsity);
      return packedTensor(located, bytes);
    });
  }

  private extentOf(index: number): Extent | undefined {
    const buffer = this.model.buffers.at(index);
    return buffer && placed(buffer.data, buffer.offset, buffer.size);
  }

  private externalBytes(id: number): ByteSource {
    const buffer = this.external.get(id);
    const name = buffer && this.model.externalFiles.at(buffer.file)?.name;
    if (!buffer || !name) throw new InputError(`the model names no file for external buffer ${id}`);
    if (!PLAIN_PACKINGS.includes(buffer.packing)) {
      const error = `it is packed as “${buffer.packing}”, which Netloupe cannot decode`;
      throw new InputError(error, 'encoding');
    }
    return within(openWeights(this.input.folder, name), buffer, `the file “${name}”`);
  }
}

function within(file: ByteSource, { offset, size }: Extent, subject: string): ByteSource {
  if (offset + size <= file.size) return sliceSource(file, offset, size);
  throw new InputError(
    `${subject} ends after ${formatCount(file.size)} of at least ${formatCount(offset + size)} bytes`,
    'short-file',
  );
}

const INT32 = 4;

/** The buffer holds a count, the offset of each string and of the end, and then the text. */
function stringTensor(header: TensorHeader, bytes: ByteSource): Tensor {
  const total = elementCount(header.shape);
  if (total === 0) return { ...header, read: () => [] };
  if (bytes.size < (total + 2) * INT32 || bytes.read(0, INT32).readInt32LE() !== total) {
    throw new InputError(`its data does not list the ${total} strings of its shape`, 'length');
  }
  return {
    ...header,
    read(start, count) {
      const offsets = bytes.read((start + 1) * INT32, (count + 1) * INT32);
      const offsetOf = (index: number): number => offsets.readInt32LE(index * INT32);
      return Array.from({ length: count }, (_, i) =>
        decodeName(bytes.read(offsetOf(i), offsetOf(i + 1) - offsetOf(i))),
      );
    },
  };
}
