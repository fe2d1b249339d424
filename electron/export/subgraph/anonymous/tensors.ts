// The tensors of an anonymous part.
import { randomLcg } from 'd3';
import type { SparseTensorProto } from '../../../formats/onnx/messages';
import { elementTypeCode } from '../../../formats/onnx/types';
import { bufferSource, type ByteSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import { ELEMENT_TYPES, packedSize, type ElementType } from '../../../model/element-type';
import { lazily } from '../../../model/memoize';
import { float16Bits, roundTo } from '../../../model/tensor/small-floats';
import { elementCount, type Tensor, type TensorHeader } from '../../../model/tensor/tensor';
import type { Draft, WeightDraft } from '../../onnx/write';

type Header = Pick<TensorHeader, 'name' | 'elementType' | 'shape'>;
type Numbers = readonly (number | bigint)[];

const FLOAT_ENCODERS: Partial<Record<ElementType, (numbers: number[]) => ArrayBufferView>> = {
  float64: (numbers) => Float64Array.from(numbers),
  float32: (numbers) => Float32Array.from(numbers),
  float16: (numbers) => Uint16Array.from(numbers, float16Bits),
  bfloat16: (numbers) =>
    Uint16Array.from(new Uint32Array(Float32Array.from(numbers).buffer), (word) => word >>> 16),
};

export function keptTensor(tensor: Tensor): WeightDraft {
  if (tensor.error) throw new InputError(`“${tensor.name}” cannot be read: ${tensor.error}`);
  const elements = tensor.read(0, elementCount(tensor.shape));
  if (Array.isArray(elements)) {
    throw new InputError(`a size in the part depends on the text in “${tensor.name}”`);
  }
  return tensorOf(tensor, [...elements]);
}

export function tensorOf(header: Header, numbers: Numbers): WeightDraft {
  const bytes = encode(typeOf(header), numbers);
  if (bytes) return withData(header, bufferSource(bytes));
  throw new InputError(`a size in the part depends on “${header.name}”, of ${header.elementType}`);
}

/** Every element is `fill`, if that is given. Texts are their own positions, and so all differ. */
export function madeUpTensor(header: Header, seed: number, fill?: number): WeightDraft {
  const type = typeOf(header);
  const count = elementCount(header.shape);
  if (type === 'string') {
    const stringData = Array.from({ length: count }, (_, i) => Buffer.from(String(i)));
    return { ...withData(header), stringData };
  }
  // Integers may be divisors, and the narrow ones are quantized weights.
  const { family, bits } = ELEMENT_TYPES[type];
  const number = fill ?? (family.endsWith('int') && bits > 8 ? 1 : undefined);
  const pattern = number === 0 ? Buffer.alloc(1) : number && encode(type, [number]);
  const size = packedSize(type, count);
  return withData(
    header,
    pattern ? repeating(size, () => pattern) : noiseFor(type, header.shape, seed),
  );
}

/** A sparse tensor with one stored value, since the places of the values are data too. */
export function madeUpSparse(header: Header, name: string, seed: number): Draft<SparseTensorProto> {
  const shape = [Math.min(elementCount(header.shape), 1)];
  return {
    dims: header.shape,
    values: { ...madeUpTensor({ ...header, shape }, seed), name },
    indices: madeUpTensor({ name, elementType: 'int64', shape }, seed, 0),
  };
}

function withData(header: Header, rawData?: ByteSource): WeightDraft {
  return { dims: header.shape, dataType: elementTypeCode(typeOf(header)), rawData };
}

function typeOf({ name, elementType }: Header): ElementType {
  if (elementType) return elementType;
  throw new InputError(`the element type of “${name}” is not known`);
}

/** Encodes numbers; undefined for the types that only weights have. */
function encode(type: ElementType, numbers: Numbers): Buffer | undefined {
  const floats = FLOAT_ENCODERS[type]?.(numbers.map(Number));
  if (floats) return Buffer.from(floats.buffer);
  const { family, bits } = ELEMENT_TYPES[type];
  if (bits < 8 || family === 'float' || family === 'complex') return undefined;
  const wide = Buffer.from(BigInt64Array.from(numbers, BigInt).buffer);
  return Buffer.from(wide.filter((_, i) => i % 8 < bits / 8));
}

// Made-up weights, with which a model still runs.

/** A prime, so that the rows of a matrix do not repeat in step with it. */
const PERIOD = 4093;

/**
 * Matrices get small numbers of either sign. Vectors get positive ones, since they may be variances
 * or scales. Booleans are false. It is the same for the same seed.
 */
function noiseFor(type: ElementType, shape: readonly number[], seed: number): ByteSource {
  const size = packedSize(type, elementCount(shape));
  return repeating(size, () => patternOf(type, shape.length > 1, seed));
}

/** The pattern is made only once it is read. */
function repeating(size: number, makePattern: () => Buffer): ByteSource {
  const pattern = lazily(makePattern);
  return {
    size,
    read(offset, length) {
      const start = offset % pattern().length;
      return Buffer.alloc(start + length, pattern()).subarray(start);
    },
  };
}

function patternOf(type: ElementType, isSigned: boolean, seed: number): Buffer {
  const { family } = ELEMENT_TYPES[type];
  const random = randomLcg(seed / PERIOD);
  const numbers = Float32Array.from({ length: PERIOD }, () =>
    isSigned ? (random() < 0.5 ? -1 : 1) * (0.01 + 0.09 * random()) : 0.5 + random() / 2,
  );
  const words = new Uint32Array(numbers.buffer);
  if (type === 'float32' || type === 'complex64') return Buffer.from(numbers.buffer);
  if (type === 'float64' || type === 'complex128')
    return Buffer.from(Float64Array.from(numbers).buffer);
  if (type === 'bfloat16')
    return Buffer.from(Uint16Array.from(words, (word) => word >>> 16).buffer);
  if (type === 'float16')
    return Buffer.from(
      Uint16Array.from(numbers, (each) => float16Bits(roundTo(type, each))).buffer,
    );
  if (family === 'bool') return Buffer.alloc(PERIOD);
  // No 8-bit float with these bits alone is NaN or infinite.
  const mask = family === 'float' ? 0x37 : 0xff;
  return Buffer.from(Array.from(numbers, () => Math.floor(random() * 256) & mask));
}
