// The .om file of a compiled model: a header, and for each model in it a table of partitions
// and the partitions.
import { counted, formatBytes, formatCount } from '../../contract/wording';
import { bufferSource, sliceSource, type ByteSource } from '../../io/byte-source';
import { InputError, endsEarly, unlessRefused } from '../../io/input-error';
import { decodeName } from '../../io/text';
import type { PropertyGroup } from '../../model/model';
import { binding, propertyGroup, type Fact } from '../../model/properties';
import { opaqueFact } from '../metadata';

export interface Container {
  readonly models: readonly { readonly graph: ByteSource; readonly weights: ByteSource }[];
  readonly properties: readonly PropertyGroup[];
  readonly warnings: readonly string[];
}

interface Partition {
  readonly type: number;
  /** The partition's offset from the start of the file. */
  readonly start: number;
  readonly size: number;
}

const HEADER_SIZE = 256;
const Header = { version: 8, isEncrypted: 80, kind: 82, name: 84, irVersion: 152, tail: 156 };
/** From this version on, a count of models comes before the platform's version. */
const VERSION_WITH_COUNT = 0x20000000;
const HIAI_KINDS = [3, 4];

const [GRAPH, WEIGHTS] = [0, 1];
/** The meaning of higher partition types differs between toolkits. */
const PARTITION_NAMES = ['graph', 'weights', 'tasks', 'compiled kernels'];
const MAX_PARTITIONS = 1024;

export function readContainer(file: ByteSource): Container {
  if (file.size < HEADER_SIZE + 4) throw endsEarly(file.size, HEADER_SIZE + 4);
  const header = file.read(0, HEADER_SIZE);
  if (header[Header.isEncrypted] === 1) {
    throw new InputError('it is an encrypted Ascend model, which cannot be read without its key');
  }

  const hasCount = header.readUInt32LE(Header.version) >= VERSION_WITH_COUNT;
  const count = Math.max(hasCount ? header.readUInt32LE(Header.tail) : 1, 1);
  const tables = readTables(file, count);
  const end = endOf(tables[tables.length - 1]);
  const models = tables.flatMap((partitions) => {
    const [graph, weights] = [GRAPH, WEIGHTS].map((type) => firstOf(partitions, type));
    if (!graph || endOf([graph]) > file.size) return [];
    return {
      graph: sliceSource(file, graph.start, graph.size),
      weights: whatIsThere(file, weights),
    };
  });
  if (models.length === 0) throw endsEarly(file.size, end);

  const warnings = [];
  if (models.length < count) {
    const reason = end < file.size ? 'a table of partitions is damaged' : 'the file ends early';
    const read = `${formatCount(models.length)} of the file's ${counted(count, 'model')}`;
    warnings.push(`Only ${read} can be read: ${reason}.`);
  } else if (end > file.size) {
    warnings.push(`The graph is whole, but the file is not: ${endsEarly(file.size, end).message}.`);
  }
  return {
    models,
    properties: [
      ...propertyGroup('Container', [
        ['Name', textAt(header, Header.name, 32)],
        ['Models', count > 1 ? count : undefined],
        ['Made for', HIAI_KINDS.includes(header[Header.kind]) ? 'HiAI' : undefined],
        ['IR version', header.readUInt32LE(Header.irVersion) || undefined],
        ['Platform version', textAt(header, Header.tail + (hasCount ? 4 : 0), 20)],
      ]),
      ...tables.flatMap((partitions, i) =>
        partitionProperties(
          count > 1 ? `Partitions of model ${i + 1}` : 'Partitions',
          partitions,
          file,
        ),
      ),
    ],
    warnings,
  };
}

/** Each model's table follows the partitions of the one before. Stops at one that cannot be read. */
function readTables(file: ByteSource, count: number): Partition[][] {
  const tables = [readTable(file, HEADER_SIZE)];
  while (tables.length < count) {
    const next = unlessRefused(() => readTable(file, endOf(tables[tables.length - 1])));
    if (!next) break;
    tables.push(next);
  }
  return tables;
}

/** Nothing says whether offsets take 32 bits or 64. Only one of the two readings makes sense. */
function readTable(file: ByteSource, offset: number): Partition[] {
  const count = file.read(offset, 4).readUInt32LE();
  const readings = ([4, 8] as const).flatMap((width) => {
    const start = offset + width + count * 3 * width;
    if (count > MAX_PARTITIONS || start > file.size) return [];
    const partitions = readEntries(file.read(offset + width, count * 3 * width), width, start);
    const gaps = gapsBefore(partitions, start);
    if (!firstOf(partitions, GRAPH) || gaps.some((gap) => gap < 0)) return [];
    return { partitions, end: endOf(partitions), isTight: !gaps.some(Boolean) };
  });
  // Small numbers of the wide table can pass for a narrow one, which then covers less.
  readings.sort((a, b) => b.end - a.end);
  const reading =
    readings.find(({ end, isTight }) => isTight && end === file.size) ??
    readings.find(({ isTight }) => isTight) ??
    readings.find(({ end }) => end <= file.size);
  if (!reading) throw new InputError('its table of partitions is damaged, or lists no graph');
  return reading.partitions;
}

function readEntries(table: Buffer, width: 4 | 8, base: number): Partition[] {
  const numberAt = (offset: number): number =>
    width === 4 ? table.readUInt32LE(offset) : Number(table.readBigUInt64LE(offset));
  return Array.from({ length: table.length / (3 * width) }, (_, index) => {
    const entry = index * 3 * width;
    return {
      type: table.readUInt32LE(entry),
      start: base + numberAt(entry + width),
      size: numberAt(entry + 2 * width),
    };
  });
}

/** Negative where two overlap. */
function gapsBefore(partitions: readonly Partition[], base: number): number[] {
  const inOrder = partitions.filter(({ size }) => size > 0).sort((a, b) => a.start - b.start);
  return inOrder.map(({ start }, i) => start - (i === 0 ? base : endOf([inOrder[i - 1]])));
}

function firstOf(partitions: readonly Partition[], type: number): Partition | undefined {
  return partitions.find((each) => each.type === type && each.size > 0);
}

function endOf(partitions: readonly Partition[]): number {
  return Math.max(...partitions.map(({ start, size }) => start + size));
}

function whatIsThere(file: ByteSource, partition: Partition | undefined): ByteSource {
  if (!partition || partition.start >= file.size) return bufferSource(new Uint8Array());
  return sliceSource(file, partition.start, Math.min(partition.size, file.size - partition.start));
}

/** Describes the partitions. Unread ones, such as compiled kernels, are compared as bytes. */
function partitionProperties(
  title: string,
  partitions: readonly Partition[],
  file: ByteSource,
): PropertyGroup[] {
  const nameOf = (type: number): string => PARTITION_NAMES[type] ?? `type ${type}`;
  const isRead = (name: string): boolean => name === nameOf(GRAPH) || name === nameOf(WEIGHTS);
  const facts = partitions.map((partition): Fact => {
    const [name, , readData] = opaqueFact(nameOf(partition.type), whatIsThere(file, partition));
    const remark = isRead(name) || partition.size === 0 ? '' : ', not read';
    return [name, formatBytes(partition.size) + remark, readData];
  });
  return binding(propertyGroup(title, facts), (name) => !isRead(name));
}

function textAt(header: Buffer, offset: number, length: number): string {
  const bytes = header.subarray(offset, offset + length);
  return decodeName(bytes.includes(0) ? bytes.subarray(0, bytes.indexOf(0)) : bytes);
}
