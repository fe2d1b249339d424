import { prefixOf, type ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { checkLimit } from '../../io/limits';
import type { Tensor } from '../../model/tensor/tensor';
import { Cursor } from './cursor';
import { tensorsOf, type TensorEntry } from './tensors';
import { readMetadataValue, type MetadataValue } from './values';

export type Metadata = ReadonlyMap<string, MetadataValue>;

export interface Header {
  readonly version: number;
  readonly isLittleEndian: boolean;
  readonly metadata: Metadata;
  readonly tensors: readonly Tensor[];
}

const VERSIONS = [2, 3];
const USUAL_ALIGNMENT = 32;
/** The format allows four. Some programs that use it for other models write five. */
const MAX_RANK = 8;
/** The size of a record with an empty name, and a value of one byte or no dimensions. */
const MIN_BYTES = { entry: 13, tensor: 24 };

export function readHeader(file: ByteSource, fileName: string): Header {
  const start = prefixOf(file, 8);
  if (start.toString('latin1', 0, 4) !== 'GGUF') {
    throw new InputError('it does not start as a GGUF file does');
  }
  // No flag gives the byte order. The version is small, so its low byte shows it.
  const cursor = new Cursor(file, 4, start[4] !== 0);
  const version = cursor.uint32();
  if (!VERSIONS.includes(version)) {
    throw new InputError(
      `it is GGUF version ${version}, and Netloupe reads ${VERSIONS.join(' and ')}`,
    );
  }
  const tensorCount = cursor.count(MIN_BYTES.tensor);
  const entryCount = cursor.count(MIN_BYTES.entry);
  checkLimit('listItems', Math.max(tensorCount, entryCount));

  const metadata = new Map<string, MetadataValue>();
  for (let i = 0; i < entryCount; i++) metadata.set(cursor.string(), readMetadataValue(cursor));
  const entries = Array.from({ length: tensorCount }, () => readTensorEntry(cursor));

  const alignment = numberIn(metadata, 'general.alignment') ?? USUAL_ALIGNMENT;
  if (!Number.isInteger(alignment) || alignment < 1) {
    throw new InputError(`its alignment of ${alignment} is impossible`);
  }
  const dataStart = Math.ceil(cursor.position / alignment) * alignment;
  const { isLittleEndian } = cursor;
  const tensors = tensorsOf(entries, { file, fileName, dataStart, isLittleEndian });
  return { version, isLittleEndian, metadata, tensors };
}

export function numberIn(metadata: Metadata, key: string): number | undefined {
  const value = metadata.get(key)?.value;
  return typeof value === 'number' || typeof value === 'bigint' ? Number(value) : undefined;
}

function readTensorEntry(cursor: Cursor): TensorEntry {
  const name = cursor.string();
  const rank = cursor.uint32();
  if (rank > MAX_RANK) throw new InputError(`the tensor “${name}” claims ${rank} dimensions`);
  // Dimensions are stored innermost first.
  const shape = Array.from({ length: rank }, () => cursor.uint64()).reverse();
  return { name, shape, type: cursor.uint32(), offset: cursor.uint64() };
}
