// Where a dataset's elements lie.
import { bufferSource, sliceSource, type ByteSource } from '../byte-source';
import { InputError } from '../input-error';
import { chunkIndexOf } from './chunk-index';
import { chunkedSource } from './chunks';
import { unsupported } from './cursor';
import { filtersOf } from './filters';
import { MESSAGE, requiredMessage, type Messages } from './messages';
import { countOf, type Dataspace } from './types';

export interface Data {
  /** The elements in row-major order. */
  readonly bytes: ByteSource;
  /** The offset in the file, if they lie there in one piece. */
  readonly start?: number;
  /** The filters that its chunks have passed through, if it is stored in chunks. */
  readonly filters?: readonly string[];
}

const CLASS = { compact: 0, contiguous: 1, chunked: 2 };
const VERSIONS = [3, 4, 5];

export function readData(messages: Messages, space: Dataspace, width: number): Data {
  const { shape } = space;
  const size = width * countOf(shape);
  if (size === 0) return { bytes: bufferSource(Buffer.alloc(0)) };
  const layout = requiredMessage(messages, 'layout');
  const [version, storage] = [layout.uint(1), layout.uint(1)];
  if (!VERSIONS.includes(version)) throw unsupported(`layout version ${version}`);
  if (messages(MESSAGE.externalFiles).length > 0 || storage > CLASS.chunked) {
    throw new InputError('its data lies in other files, which are never opened', 'encoding');
  }
  if (storage === CLASS.compact) return { bytes: bufferSource(layout.skip(2).bytes(size)) };
  if (storage === CLASS.contiguous) {
    const start = layout.optionalAddress();
    if (start === undefined) throw new InputError('its data was never written', 'left-out');
    return { bytes: sliceSource(layout.file.source, start, size), start };
  }
  const filters = filtersOf(messages);
  const index = chunkIndexOf(layout, version, space, width);
  return {
    bytes: chunkedSource(layout.file, shape, width, index, filters),
    filters: filters.map(({ name }) => name),
  };
}
