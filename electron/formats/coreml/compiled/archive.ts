// `coremldata.bin`: a header, and then a whole model, or its description and a few facts more.
import Long from 'long';
import { sliceSource, type ByteSource } from '../../../io/byte-source';
import { InputError, unlessRefused } from '../../../io/input-error';
import { checkLimit } from '../../../io/limits';
import { decodeByOffset } from '../../../io/protobuf/decode';
import { ARCHIVE_LABEL_OFFSET } from '../format';
import { schema, type DescriptionProto, type ModelProto, type NetworkProto } from '../messages';

export type Classes = Pick<
  NetworkProto,
  'stringClassLabels' | 'int64ClassLabels' | 'labelProbabilityLayerName'
>;

export interface Archive {
  /** Without its content, unless `isWhole`. */
  readonly model: ModelProto;
  readonly isWhole: boolean;
  readonly classes?: Classes;
  /** How many models a pipeline has. */
  readonly stageCount?: number;
}

/** The block that follows the label, and starts with the specification version. */
const VERSION_BLOCK_BYTES = 32;
/** Field numbers of Core ML's messages, which serve as tags here. */
const [CLASSIFIER, STRING_LABELS] = [403, 100];

export function readArchive(file: ByteSource): Archive {
  const cursor = new ArchiveCursor(file);
  const field = schema.type('coreml.Model').fieldsById[cursor.take(4).read(0, 4).readUInt32LE()];
  cursor.take(ARCHIVE_LABEL_OFFSET - 4);
  const label = cursor.text();
  const specificationVersion = cursor.take(VERSION_BLOCK_BYTES).read(0, 4).readUInt32LE();
  if (label === 'spec') {
    const { message, notes } = decodeByOffset<ModelProto>(cursor.rest(), schema, 'coreml.Model');
    return { model: Object.assign(message, { compiled: { notes } }), isWhole: true };
  }

  const described = cursor.take(cursor.count());
  const { message } = decodeByOffset<DescriptionProto>(
    described,
    schema,
    'coreml.ModelDescription',
  );
  const Type = field?.partOf ? (field.name as ModelProto['Type']) : undefined;
  const model = { Type, specificationVersion, description: message };
  // The rest differs between compilers, and a model can do without it.
  return { model, isWhole: false, ...unlessRefused(() => readTrailer(cursor, Type)) };
}

function readTrailer(cursor: ArchiveCursor, type: ModelProto['Type']): Partial<Archive> {
  if (type?.startsWith('pipeline')) return { stageCount: cursor.count() };
  if (type === 'treeEnsembleClassifier') return { classes: readTreeClasses(cursor) };
  const isNetwork = type === 'mlProgram' || type === 'neuralNetworkClassifier';
  if (!isNetwork || cursor.integer().notEquals(CLASSIFIER)) return {};
  const labels = cursor.integer().equals(STRING_LABELS)
    ? { stringClassLabels: { vector: cursor.list(() => cursor.text()) } }
    : { int64ClassLabels: { vector: cursor.list(() => cursor.integer()) } };
  return { classes: { ...labels, labelProbabilityLayerName: cursor.text() } };
}

/** The labels follow a zero, the name of the trees' file and the number of dimensions. */
function readTreeClasses(cursor: ArchiveCursor): Classes {
  cursor.integer();
  cursor.text();
  cursor.integer();
  const strings = cursor.list(() => cursor.text());
  return strings.length > 0
    ? { stringClassLabels: { vector: strings } }
    : { int64ClassLabels: { vector: cursor.list(() => cursor.integer()) } };
}

/** Reads little-endian integers of 64 bits, and strings and lists that are led by their length. */
export class ArchiveCursor {
  private offset = 0;

  constructor(private readonly file: ByteSource) {}

  take(length: number): ByteSource {
    this.need(length);
    this.offset += length;
    return sliceSource(this.file, this.offset - length, length);
  }

  rest(): ByteSource {
    return this.take(this.file.size - this.offset);
  }

  integer(): Long {
    return Long.fromBytesLE([...this.take(8).read(0, 8)]);
  }

  count(): number {
    return this.integer().toUnsigned().toNumber();
  }

  text(): string {
    const bytes = this.take(this.count());
    checkLimit('fieldBytes', bytes.size);
    return bytes.read(0, bytes.size).toString();
  }

  list<Item>(item: () => Item): Item[] {
    const length = this.count();
    this.need(length * 8);
    return Array.from({ length }, item);
  }

  private need(length: number): void {
    if (this.offset + length > this.file.size) throw new InputError('it ends early, or is damaged');
  }
}
