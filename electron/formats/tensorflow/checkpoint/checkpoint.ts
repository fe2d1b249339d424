import type { Job } from '../../../contract/job';
import { formatCount } from '../../../contract/wording';
import type { ByteSource } from '../../../io/byte-source';
import { checkedSource } from '../../../io/checksum';
import type { Folder } from '../../../io/folder';
import { openWeights } from '../../../io/impostors';
import { FileError, InputError, unlessRefused } from '../../../io/input-error';
import { checkLimit } from '../../../io/limits';
import { decodeName } from '../../../io/text';
import { addTo } from '../../../model/group-by';
import { finish } from '../../../model/job';
import { elementCount, packedTensor, tensorOrError } from '../../../model/tensor/tensor';
import type { Tensor, TensorHeader } from '../../../model/tensor/tensor';
import { sliceOfFile } from '../../warnings';
import { BundleEntry, BundleHeader, Endianness, TrackableObjectGraph } from '../messages';
import type { BundleEntryProto, BundleHeaderProto, ObjectGraphProto } from '../messages';
import { readableType, stringBounds, stringTensor } from '../tensors';
import { elementTypeOf, sizesOf } from '../types';
import { LENGTHS_CHECKSUM, numbersChecksum, stringsChecksum } from './checksums';
import { sliceKey, sliceName } from './slices';
import { readTable, type TableEntry } from './table';

const OBJECT_GRAPH = '_CHECKPOINTABLE_OBJECT_GRAPH';

/** Saved variables: the index `PREFIX.index`, and the shards that it points into. */
export class Checkpoint {
  /** The tensors by key, in the order of the index. */
  readonly tensors = new Map<string, Tensor>();
  /** For each Python object of a TensorFlow 2 model, the key of its value if it is a variable. */
  readonly keysOfObjects: readonly (string | undefined)[] = [];
  /** The same keys, by the names that the variables had in Python. */
  readonly keysOfNames = new Map<string, string[]>();
  readonly warnings: string[] = [];
  private readonly header: BundleHeaderProto;

  /** Throws a `FileError` if the index is missing or damaged. A shard's errors go with its tensors. */
  constructor(
    private readonly folder: Folder,
    private readonly prefix: string,
  ) {
    const name = `${prefix}.index`;
    const index = openWeights(folder, name);
    let entries: Map<string, BundleEntryProto>;
    try {
      const rows = readTable(index);
      const [header] = rows;
      if (header?.key.length !== 0) throw new InputError('it has no header');
      this.header = decode(BundleHeader, header.value);
      entries = entriesOf(rows);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new FileError(`the file “${name}” is damaged: ${error.message}`, 'short-file');
    }

    const objects = this.objectsIn(entries.get(OBJECT_GRAPH)).nodes ?? [];
    const values = objects.map(({ attributes }) =>
      attributes?.find((attribute) => attribute.name === 'VARIABLE_VALUE'),
    );
    this.keysOfObjects = values.map((value) => value?.checkpointKey ?? undefined);
    for (const { fullName, checkpointKey } of values.flatMap((value) => value ?? [])) {
      if (!fullName || !checkpointKey) continue;
      addTo(this.keysOfNames, fullName, checkpointKey);
    }
    entries.delete(OBJECT_GRAPH);
    for (const [key, entry] of entries) this.tensors.set(key, this.tensorOf(key, entry));
  }

  private tensorOf(name: string, entry: BundleEntryProto): Tensor {
    const offset = formatCount(entry.offset?.toNumber() ?? 0);
    const header: TensorHeader = {
      name,
      elementType: elementTypeOf(entry.dtype),
      shape: sizesOf(entry.shape),
      storage: `in ${this.shardOf(entry)}, from byte ${offset}`,
    };
    return tensorOrError(header, () => {
      const type = readableType(entry.dtype);
      const data = this.dataOf(entry);
      return type === 'string'
        ? stringTensor(header, data, LENGTHS_CHECKSUM)
        : packedTensor(header, data);
    });
  }

  private shardOf({ shardId }: BundleEntryProto): string {
    const digits = (number: number): string => String(number).padStart(5, '0');
    return `${this.prefix}.data-${digits(shardId ?? 0)}-of-${digits(this.header.numShards ?? 0)}`;
  }

  private dataOf(entry: BundleEntryProto): ByteSource {
    if (this.header.endianness === Endianness.BIG) {
      throw new FileError('the checkpoint is big-endian, which Netloupe does not read', 'encoding');
    }
    const name = this.shardOf(entry);
    const shard = openWeights(this.folder, name);
    const data = sliceOfFile(
      shard,
      name,
      entry.offset?.toNumber() ?? 0,
      entry.size?.toNumber() ?? 0,
    );
    const damage = `it is damaged in “${name}”, and does not match its checksum`;
    return checkedSource(data, () => matchesChecksum(data, entry), damage);
  }

  /** The object graph; empty if unreadable, since the graph's saver names the keys too. */
  private objectsIn(entry: BundleEntryProto | undefined): ObjectGraphProto {
    if (!entry) return {};
    const read = (): ObjectGraphProto => {
      const data = this.dataOf(entry);
      checkLimit('fieldBytes', data.size);
      if (data.verify) finish(data.verify());
      const [start, end] = stringBounds(data, 1, LENGTHS_CHECKSUM);
      return decode(TrackableObjectGraph, data.read(start, end - start));
    };
    return unlessRefused(read, (error) => {
      // A whole shard's error is reported with its tensors.
      if (error instanceof FileError) return {};
      this.warnings.push(`The checkpoint’s object graph cannot be read: ${error.message}.`);
      return {};
    });
  }
}

function* matchesChecksum(data: ByteSource, entry: BundleEntryProto): Job<boolean> {
  const checksum =
    elementTypeOf(entry.dtype) === 'string'
      ? stringsChecksum(data, elementCount(sizesOf(entry.shape)))
      : numbersChecksum(data);
  return (yield* checksum) === (entry.crc32c ?? 0);
}

/** A partitioned variable gives an entry for each of its slices. */
function entriesOf(rows: readonly TableEntry[]): Map<string, BundleEntryProto> {
  const isSlice = ({ key }: TableEntry): boolean => key[0] === 0;
  const slices = new Map(
    rows.filter(isSlice).map(({ key, value }) => [key.toString('hex'), value]),
  );
  const entries = new Map<string, BundleEntryProto>();
  for (const { key, value } of rows.slice(1).filter((row) => !isSlice(row))) {
    const entry = decode(BundleEntry, value);
    if (!entry.slices?.length) entries.set(decodeName(key), entry);
    for (const { extent } of entry.slices ?? []) {
      const extents = (extent ?? []).map(({ start, length }) => ({
        start: start?.toNumber() ?? 0,
        length: length?.toNumber(),
      }));
      const name = sliceName(decodeName(key), extents);
      const part = slices.get(sliceKey(key, extents).toString('hex'));
      if (!part) throw new InputError(`it lacks the slice “${name}”`);
      entries.set(name, decode(BundleEntry, part));
    }
  }
  return entries;
}

function decode<Message>(type: { decode(bytes: Buffer): Message }, bytes: Buffer): Message {
  try {
    return type.decode(bytes);
  } catch {
    throw new InputError('an entry of it is malformed');
  }
}
