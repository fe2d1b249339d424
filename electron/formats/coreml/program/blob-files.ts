import path from 'node:path';
import { formatCount } from '../../../contract/wording';
import { placeOf, sliceSource, type ByteSource } from '../../../io/byte-source';
import { leadsOutside, outsideError, type Folder } from '../../../io/folder';
import { openWeights } from '../../../io/impostors';
import { FileError, InputError, unlessRefused } from '../../../io/input-error';
import { packedSize, type ElementType } from '../../../model/element-type';
import { cached } from '../../../model/memoize';
import { elementCount, packedTensor } from '../../../model/tensor/tensor';
import type { Tensor, TensorHeader } from '../../../model/tensor/tensor';
import { sliceOfFile } from '../../warnings';
import { MIL_TYPES } from './types';

const RECORD = { length: 64, sentinel: 0xdeadbeef, type: 4, size: 8, offset: 16 };

/** The files, such as `weights/weight.bin`, that hold an ML Program's larger constants. */
export class BlobFiles {
  private readonly open = cached((name: string) => this.tryOpen(name));

  /** `modelFolder` is where in `folder` the model's file is. */
  constructor(
    private readonly folder: Folder,
    private readonly modelFolder: string,
  ) {}

  /** The record at `offset` says where the data is. It too is read only when the data is. */
  tensor(header: TensorHeader, elementType: ElementType, fileName: string, offset: number): Tensor {
    const name = fileName.replace(/^@model_path\//, '');
    const file = this.open(name);
    if (file instanceof FileError) throw file;
    const size = packedSize(elementType, elementCount(header.shape));
    const place = placeOf(sliceOfFile(file, name, offset, RECORD.length + size));
    let data: ByteSource | undefined;
    const read: ByteSource['read'] = (start, length) =>
      (data ??= dataOf(file, offset, elementType, size)).read(start, length);
    const storage = `in ${name}, record at byte ${formatCount(offset)}`;
    return packedTensor({ ...header, storage, place }, { size, read });
  }

  private tryOpen(name: string): ByteSource | FileError {
    const inFolder = path.posix.join(this.modelFolder, name);
    if (path.win32.isAbsolute(name) || leadsOutside(inFolder)) return outsideError(name);
    return unlessRefused(
      () => openWeights(this.folder, inFolder),
      ({ message, kind }) => new FileError(message, kind),
    );
  }
}

function dataOf(file: ByteSource, offset: number, type: ElementType, size: number): ByteSource {
  const record = file.read(offset, RECORD.length);
  const error = (text: string): InputError =>
    new InputError(
      `its record at byte ${formatCount(offset)} ${text}; the weights may be another model's`,
    );
  if (record.readUInt32LE(0) !== RECORD.sentinel) throw error('is missing');

  const storedType = MIL_TYPES.find(
    ([, , , blob]) => blob === record.readUInt32LE(RECORD.type),
  )?.[0];
  const storedSize = Number(record.readBigUInt64LE(RECORD.size));
  if (storedType !== type || storedSize !== size) {
    throw error(
      `holds ${storedSize} bytes of ${storedType ?? 'an unknown type'}, not ${size} of ${type}`,
    );
  }
  return sliceSource(file, Number(record.readBigUInt64LE(RECORD.offset)), size);
}
