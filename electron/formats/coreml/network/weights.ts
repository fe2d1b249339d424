import { bufferSource, type ByteSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import type { DecodingNotes } from '../../../io/protobuf/decode';
import { packFloats } from '../../../io/protobuf/numbers';
import { packedSize } from '../../../model/element-type';
import { elementCount, packedTensor, tensorOrError } from '../../../model/tensor/tensor';
import { unreadableTensor, type Tensor, type TensorHeader } from '../../../model/tensor/tensor';
import type { WeightsProto } from '../messages';
import type { WeightLayout } from './weight-shapes';

const FIELDS = [
  ['floatValue', 'float32'],
  ['float16Value', 'float16'],
  ['int8RawValue', 'int8'],
  ['rawValue', 'uint8'],
] as const;

/** Reads weights; undefined for an empty message, which writers leave where a layer has no bias. */
export function readWeights(
  name: string,
  { shape, transposedGroups }: WeightLayout,
  proto: WeightsProto,
  notes: DecodingNotes,
): Tensor | undefined {
  const storage = 'in the model file';
  const damage = notes.damage(proto);
  if (damage)
    return unreadableTensor({ name, elementType: undefined, shape: shape ?? [], storage }, damage);

  for (const [field, elementType] of FIELDS) {
    const bytes = bytesOf(proto, field, notes);
    if (bytes.size === 0) continue;
    const bits = field.endsWith('awValue')
      ? proto.quantization?.numberOfBits?.toNumber()
      : undefined;
    const count = Math.floor(
      bits ? (bytes.size * 8) / bits : bytes.size / packedSize(elementType, 1),
    );
    const header = { name, elementType, shape: shape?.length ? shape : [count], storage };
    return tensorOrError(header, () =>
      bits
        ? dequantized(header, bytes, bits, proto, transposedGroups)
        : packedTensor(header, bytes),
    );
  }
  return undefined;
}

function bytesOf(
  proto: WeightsProto,
  field: (typeof FIELDS)[number][0],
  notes: DecodingNotes,
): ByteSource {
  const skipped = notes.skipped(proto, field);
  if (skipped?.payload) return skipped.payload;
  const stored = (skipped?.decode() ?? proto)[field] ?? [];
  return bufferSource(Array.isArray(stored) ? packFloats(stored, 4) : stored);
}

/** A code stands for an entry of a table, or for `code * scale + bias` with its channel's pair. */
function dequantized(
  header: TensorHeader,
  bytes: ByteSource,
  bits: number,
  proto: WeightsProto,
  transposedGroups: number | undefined,
): Tensor {
  const total = elementCount(header.shape);
  const needed = Math.ceil((total * bits) / 8);
  if (bits > 8)
    throw new InputError(`it is quantized to ${bits} bits, and Core ML allows at most 8`);
  if (bytes.size !== needed) {
    throw new InputError(
      `it has ${bytes.size} bytes of data, and its bits and shape need ${needed}`,
    );
  }
  const table = proto.quantization?.lookupTableQuantization?.floatValue;
  const scales = proto.quantization?.linearQuantization?.scale ?? [];
  const biases = proto.quantization?.linearQuantization?.bias ?? [];
  const channelOf = channelIndexer(header.shape, table ? 1 : scales.length, transposedGroups);
  if (!channelOf || (table && table.length < 2 ** bits)) {
    throw new InputError('its quantization parameters do not fit it');
  }

  const isSigned = header.elementType === 'int8' && !table;
  const read = (start: number, count: number): Float64Array =>
    readCodes(bytes, bits, start, count).map((code) => (isSigned ? (code << 24) >> 24 : code));
  const valueOf = (code: number, at: number): number => {
    if (table) return table[code];
    const channel = channelOf(at);
    return Math.fround(code * scales[channel] + (biases[channel] ?? biases[0] ?? 0));
  };
  const parameters = table?.length ?? scales.length + biases.length;
  return {
    ...header,
    elementType: 'float32',
    channelAxis: transposedGroups && 1,
    compression: {
      method: `${bits}-bit ${table ? 'palette' : 'integers with a scale'}`,
      bytes: bytes.size + packedSize('float32', parameters),
    },
    codes: { ...header, read },
    read: (start, count) => read(start, count).map((code, i) => valueOf(code, start + i)),
  };
}

/** Which of the scales covers an element. Undefined if their number does not fit the weight. */
function channelIndexer(
  shape: readonly number[],
  scaleCount: number,
  transposedGroups: number | undefined,
): ((offset: number) => number) | undefined {
  if (scaleCount === 1) return () => 0;
  const total = elementCount(shape);
  if (!transposedGroups) {
    if (scaleCount === 0 || total % scaleCount !== 0) return undefined;
    return (offset) => Math.floor((offset * scaleCount) / total);
  }
  // coremltools gives the groups the same scales, and the specification gives each its own.
  const [channels, kernelSize] = [shape[1], elementCount(shape.slice(2))];
  const inGroup = (offset: number): number => Math.floor(offset / kernelSize) % channels;
  if (scaleCount === channels) return inGroup;
  if (scaleCount !== channels * transposedGroups) return undefined;
  return (offset) => Math.floor((offset * transposedGroups) / total) * channels + inGroup(offset);
}

/** Unlike those of ML Programs, these codes fill each byte from its high bit down. */
function readCodes(source: ByteSource, bits: number, start: number, count: number): Float64Array {
  const firstByte = Math.floor((start * bits) / 8);
  const bytes = source.read(firstByte, Math.ceil(((start + count) * bits) / 8) - firstByte);
  return Float64Array.from({ length: count }, (_, i) => {
    const bit = (start + i) * bits - firstByte * 8;
    const pair = (bytes[bit >>> 3] << 8) | (bytes[(bit >>> 3) + 1] ?? 0);
    return (pair >>> (16 - bits - (bit & 7))) & ((1 << bits) - 1);
  });
}
