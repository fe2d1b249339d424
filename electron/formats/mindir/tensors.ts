import { formatCount } from '../../contract/wording';
import { placeOf, type ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import { openWeights } from '../../io/impostors';
import { FileError, InputError } from '../../io/input-error';
import { fieldBytes, type DecodingNotes } from '../../io/protobuf/decode';
import { exactInteger } from '../../io/protobuf/numbers';
import { asBuffer, decodeName } from '../../io/text';
import { ELEMENT_TYPES, packedSize, type ElementType } from '../../model/element-type';
import { listedTensor } from '../../model/tensor/listed';
import { byteSwapped } from '../../model/tensor/packed';
import { elementCount, packedTensor, tensorOrError } from '../../model/tensor/tensor';
import type { Tensor, TensorHeader } from '../../model/tensor/tensor';
import { sliceOfFile } from '../warnings';
import { CompressionType, type TensorProto } from './messages';
import { elementTypeOf } from './types';

/** Turns tensor messages into tensors. It never throws: an error stays with its tensor. */
export class TensorReader {
  constructor(
    private readonly notes: DecodingNotes,
    private readonly folder: Folder,
    private readonly isBigEndian: boolean,
  ) {}

  /** A message without data stands for its element type. */
  hasData(proto: TensorProto): boolean {
    return Boolean(proto.rawData ?? proto.dims?.length) || !!this.notes.skipped(proto, 'rawData');
  }

  read(proto: TensorProto, name = proto.name ?? ''): Tensor {
    const location = proto.externalData?.location;
    const offset = proto.externalData?.offset?.toNumber() ?? 0;
    const header: TensorHeader = {
      name,
      elementType: elementTypeOf(proto.dataType),
      shape: (proto.dims ?? []).map((size) => size.toNumber()),
      storage: location ? `in ${location}, from byte ${formatCount(offset)}` : 'in the model file',
    };
    return tensorOrError(header, () => this.withData(header, proto));
  }

  private withData(header: TensorHeader, proto: TensorProto): Tensor {
    const { elementType, shape } = header;
    const damage = this.notes.damage(proto);
    if (damage) throw new InputError(damage);
    if (!elementType)
      throw new InputError(`its element type ${proto.dataType ?? 0} is unknown`, 'element-type');
    if (proto.compressionType) {
      const method = CompressionType[proto.compressionType] ?? proto.compressionType;
      throw new InputError(
        `it is compressed (${method}), which Netloupe does not undo`,
        'encoding',
      );
    }

    const count = elementCount(shape);
    const external = this.external(proto, packedSize(elementType, count));
    const bytes = external ?? fieldBytes(this.notes, proto, 'rawData');
    if (bytes.size > 0 || count === 0) {
      const located = { ...header, place: external && placeOf(external) };
      return packedTensor(located, this.isBigEndian ? byteSwapped(bytes, elementType) : bytes);
    }
    const listed = listedElements(proto, elementType);
    // A graph exported without its weights has many such, and they make one warning.
    if (listed.length === 0) throw new FileError('the model was saved without it', 'left-out');
    return listedTensor(header, listed);
  }

  private external({ externalData }: TensorProto, needed: number): ByteSource | undefined {
    if (!externalData?.location) return undefined;
    const { location, offset, length } = externalData;
    const file = openWeights(this.folder, location);
    return sliceOfFile(file, location, offset?.toNumber() ?? 0, length?.toNumber() || needed);
  }
}

function listedElements(proto: TensorProto, type: ElementType): (number | bigint | string)[] {
  const { family } = ELEMENT_TYPES[type];
  if (type === 'string') return proto.stringData?.map((each) => decodeName(asBuffer(each))) ?? [];
  if (type === 'float32') return proto.floatData ?? [];
  if (type === 'float64') return proto.doubleData ?? [];
  if (family === 'float' || family === 'complex') return [];
  const wide = [...(proto.int64Data ?? []), ...(proto.uint64Data ?? [])];
  return wide.length > 0 ? wide.map(exactInteger) : (proto.int32Data ?? []);
}
