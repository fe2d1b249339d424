// Where a program keeps its weights and its delegates' payloads.
import path from 'node:path';
import { formatCount } from '../../contract/wording';
import { placeOf, prefixOf, sliceSource, type ByteSource } from '../../io/byte-source';
import { readRoot } from '../../io/flatbuffers/schema';
import { explainImpostor } from '../../io/impostors';
import { FileError, InputError, endsEarly } from '../../io/input-error';
import { packedSize } from '../../model/element-type';
import { lazily } from '../../model/memoize';
import { offsetsInOrder, reorderedTensor } from '../../model/tensor/reordered';
import { elementCount, packedTensor, tensorOrError, type Tensor } from '../../model/tensor/tensor';
import type { ModelInput } from '../format';
import { EXTERNAL_TENSOR, PAYLOAD_IN_SEGMENT, PROGRAM, SCALAR_TYPES, TENSOR_FILE } from './tables';
import type { DelegateTable, ProgramTable, TensorTable } from './tables';

const PROGRAM_HEADER = { magic: 'eh00', length: 32, programSize: 16, segmentBase: 24 };
const TENSOR_FILE_HEADER = { magic: 'FT01FH01', length: 40, segmentBase: 32 };
/** The exporter's default name for a .ptd file. */
const DEFAULT_TENSOR_FILE = '_default_external_constant.ptd';

/** The data that follows a file's FlatBuffer. */
class Segments {
  constructor(
    private readonly file: ByteSource,
    private readonly base: number,
    private readonly tables: Pick<ProgramTable, 'segments' | 'namedData'>,
  ) {
    for (const { offset, size } of tables.segments) checkComplete(file, base + offset + size);
  }

  at(index: number): ByteSource {
    const { offset, size } = itemOf(this.tables.segments, index, 'segment');
    return sliceSource(this.file, this.base + offset, size);
  }

  named(key: string): ByteSource | undefined {
    const entry = this.tables.namedData.find((each) => each.key === key);
    return entry && this.at(entry.segment);
  }
}

export class Storage {
  readonly program: ProgramTable;
  private readonly segments: Segments;
  private readonly tensorFile = lazily(() => this.openTensorFile());

  constructor(private readonly input: ModelInput) {
    const { file } = input;
    const header = prefixOf(file, PROGRAM_HEADER.length);
    const isExtended = header.toString('latin1', 8, 12) === PROGRAM_HEADER.magic;
    if (isExtended) checkComplete(file, PROGRAM_HEADER.length);
    const field = (offset: number): number =>
      isExtended ? Number(header.readBigUInt64LE(offset)) : 0;
    checkComplete(file, field(PROGRAM_HEADER.programSize));
    this.program = readRoot(file, PROGRAM);
    this.segments = new Segments(file, field(PROGRAM_HEADER.segmentBase), this.program);
  }

  payloadOf({ payload }: DelegateTable): ByteSource {
    const index = payload?.index ?? 0;
    if (payload?.location === PAYLOAD_IN_SEGMENT) return this.segments.at(index);
    return itemOf(this.program.inlinePayloads, index, 'inline payload').data;
  }

  /** Delegates keep their weights by name, in the program or beside it. */
  namedData(key: string): ByteSource {
    return this.segments.named(key) ?? this.externalData(key).bytes;
  }

  /** Reads a tensor; undefined if the file stores no data for it. */
  tensorOf(name: string, table: TensorTable): Tensor | undefined {
    const { scalarType, sizes, dimOrder, dataBuffer, extra } = table;
    if (dataBuffer === 0 && extra?.location !== EXTERNAL_TENSOR) return undefined;
    const header = { name, elementType: SCALAR_TYPES[scalarType], shape: sizes, storage: '' };
    return tensorOrError(header, () => {
      if (!header.elementType)
        throw new InputError(`its element type ${scalarType} is unknown`, 'element-type');
      const { bytes, offset, holder } = this.locate(table);
      const data = sliceSource(bytes, offset, packedSize(header.elementType, elementCount(sizes)));
      const located = { ...header, storage: `in ${holder}`, place: placeOf(data) };
      if (isRowMajor(table)) return packedTensor(located, data);

      const order = dimOrder.join(', ');
      if (dimOrder.length !== sizes.length || !sizes.every((_, axis) => dimOrder.includes(axis))) {
        throw new InputError(`its dim order ${order} is no order of its ${sizes.length} axes`);
      }
      const storage = `${located.storage}, with its axes in the order ${order}`;
      return reorderedTensor({ ...located, storage }, data, offsetsInOrder(sizes, dimOrder));
    });
  }

  private locate({ dataBuffer, allocation, extra }: TensorTable): {
    bytes: ByteSource;
    offset: number;
    holder: string;
  } {
    if (extra?.location === EXTERNAL_TENSOR) return { ...this.externalData(extra.name), offset: 0 };
    const { constants, mutableData, constantBuffers } = this.program;
    const holder = 'the model file';
    const group = allocation
      ? itemOf(mutableData, extra?.mutableSegment ?? 0, 'mutable segment')
      : constants;
    if (!group?.offsets.length) {
      return { bytes: itemOf(constantBuffers, dataBuffer, 'buffer').data, offset: 0, holder };
    }
    return {
      bytes: this.segments.at(group.segment),
      offset: itemOf(group.offsets, dataBuffer, 'buffer'),
      holder,
    };
  }

  private externalData(key: string): { bytes: ByteSource; holder: string } {
    const opened = this.tensorFile();
    if (opened instanceof FileError) throw opened;
    const { name, segments } = opened;
    const bytes = segments.named(key);
    if (!bytes)
      throw new InputError(`the file “${name}” holds nothing named “${key}”`, 'missing-file');
    return { bytes, holder: name };
  }

  /** A program does not name its .ptd, so it is looked for under the usual names. */
  private openTensorFile(): { name: string; segments: Segments } | FileError {
    const { folder, name: programName } = this.input;
    const names = [`${path.parse(programName).name}.ptd`, DEFAULT_TENSOR_FILE];
    const name = names.find((each) => folder.has(each));
    if (!name) return new FileError(`the file “${names[0]}” does not exist`);
    try {
      const file = folder.open(name);
      const { magic, length, segmentBase } = TENSOR_FILE_HEADER;
      const header = prefixOf(file, length);
      if (header.length < length || header.toString('latin1', 4, 12) !== magic) {
        throw new InputError(explainImpostor(file) ?? 'it is no ExecuTorch tensor file');
      }
      const base = Number(header.readBigUInt64LE(segmentBase));
      return { name, segments: new Segments(file, base, readRoot(file, TENSOR_FILE)) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return new FileError(`the file “${name}” cannot be used, since ${error.message}`);
    }
  }
}

export function isRowMajor({ dimOrder }: TensorTable): boolean {
  return dimOrder.every((axis, position) => axis === position);
}

/** The item that an index in the file names. */
export function itemOf<T>(items: readonly T[], index: number, what: string): T {
  if (index >= 0 && index < items.length) return items[index];
  throw new InputError(`it refers to ${what} ${index}, and has ${formatCount(items.length)}`);
}

function checkComplete(file: ByteSource, needed: number): void {
  if (needed > file.size) throw endsEarly(file.size, needed);
}
