import { DATA_FIELDS, DataLocation, schema, type TensorProto } from '../../formats/onnx/messages';
import { externalBytes } from '../../formats/onnx/tensors';
import type { ByteSource } from '../../io/byte-source';
import type { Folder } from '../../io/folder';
import type { RawField, RawMessage } from '../../io/protobuf/raw-message';
import { delimited, type Piece } from '../onnx/encode';

/** A tensor with its raw data apart, so that the writer can put that in a file of its own. */
interface CopiedTensor {
  readonly verbatim: readonly Piece[];
  readonly rawData?: ByteSource;
}

const PLACE_FIELDS = new Set(['rawData', 'externalData', 'dataLocation']);

/** Copies messages byte for byte, but that it brings in the data that tensors keep in other files. */
export class Copier {
  constructor(private readonly folder: Folder) {}

  /** With its tag. */
  field(field: RawField): Piece[] {
    const { wire } = field;
    const message = this.looksInto(field) ? field.message : undefined;
    return message ? delimited(wire.number, this.content(message)) : [field.whole];
  }

  tensor(tensor: RawMessage): CopiedTensor {
    const header = headerOf(tensor);
    const isExternal = header.dataLocation === DataLocation.EXTERNAL;
    const rawData = isExternal
      ? externalBytes(header, this.folder)
      : tensor.all('rawData').at(-1)?.content;
    const rest = tensor.fields.filter(({ name }) => !PLACE_FIELDS.has(name));
    return { verbatim: rest.flatMap((field) => this.field(field)), rawData };
  }

  /** A small field is copied at once, unless a tensor in it may name a file. */
  private looksInto({ whole }: RawField): boolean {
    return !Buffer.isBuffer(whole) || whole.includes('location');
  }

  /** Without the tag of the field that holds it. */
  private content(message: RawMessage): Piece[] {
    const isExternal =
      message.type.name === 'TensorProto' && message.all('externalData').length > 0;
    if (isExternal) return this.wholeTensor(message);
    return message.fields.flatMap((field) => this.field(field));
  }

  private wholeTensor(tensor: RawMessage): Piece[] {
    const { verbatim, rawData } = this.tensor(tensor);
    return [...verbatim, ...(rawData ? delimited(tensor.type.fields.rawData.id, [rawData]) : [])];
  }
}

function isData({ name }: RawField): boolean {
  return DATA_FIELDS.some((field) => field === name);
}

/** All of a tensor but its data. */
function headerOf(tensor: RawMessage): TensorProto {
  return schema.decode(
    tensor.type,
    tensor.bytesOf((field) => !isData(field)),
  );
}
