// The tensors of an anonymous part.
import { randomLcg } from 'd3';
import type { SparseTensorProto } from '../../../formats/onnx/messages';
import { elementTypeCode } from '../../../formats/onnx/types';
import { bufferSource, type ByteSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import { ELEMENT_TYPES, packedSize, type ElementType } from '../../../model/element-type';
import { lazily } from '../../../model/memoize';
import { roundTo } from '../../../model/tensor/small-floats';
import { elementCount, type Tensor, type TensorHeader } from '../../../model/tensor/tensor';
import { type Elements } from '../../../model/tensor/tensor';
import { formatShape } from '../../../model/value-type';
import type { Draft, WeightDraft } from '../../onnx/write';
import { canPack, pack, realTypeOf } from '../../pack';

type Header = Pick<TensorHeader, 'name' | 'elementType' | 'shape'>;

export function keptTensor(tensor: Tensor): WeightDraft {
  if (tensor.error) throw new InputError(`“${tensor.name}” cannot be read: ${tensor.error}`);
  const elements = tensor.read(0, elementCount(tensor.shape));
  if (Array.isArray(elements)) {
    throw new InputError(`a size in the part depends on the text in “${tensor.name}”`);
  }
  return tensorOf(tensor, elements);
}

export function tensorOf(header: Header, numbers: Elements): WeightDraft {
  const type = typeOf(header);
  if (canPack(type)) return withData(header, bufferSource(pack(type, numbers)));
  throw new InputError(`a size in the part depends on “${header.name}”, of ${header.elementType}`);
}

/** Every element is `fill`, if that is given. Texts are their own positions, and so all differ. */
export function madeUpTensor(header: Header, seed: number, fill?: number): WeightDraft {
  const type = typeOf(header);
  const count = elementCount(header.shape);
  if (
    header.shape.some((size) => size < 0) ||
    !Number.isSafeInteger(packedSize(type, count) + count)
  ) {
    throw new InputError(
      `“${header.name}” has the shape ${formatShape(header.shape)}, which no weight can have`,
    );
  }
  if (type === 'string') {
    const stringData = Array.from({ length: count }, (_, i) => Buffer.from(String(i)));
    return { ...withData(header), stringData };
  }
  // Integers may be divisors, and the narrow ones are quantized weights.
  const { family, bits } = ELEMENT_TYPES[type];
  const number = fill ?? (family.endsWith('int') && bits > 8 ? 1 : undefined);
  const pattern = (): Buffer => {
    if (number === 0) return Buffer.alloc(1);
    if (number && canPack(type)) return pack(type, Float64Array.of(number));
    return noise(type, header.shape.length > 1, seed);
  };
  return withData(header, repeating(packedSize(type, count), pattern));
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

// Made-up weights, with which a model still runs.

/** A prime, so that the rows of a matrix do not repeat in step with it. */
const PERIOD = 4093;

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

/**
 * Matrices get small numbers of either sign. Vectors get positive ones, since they may be variances
 * or scales. Booleans are false. It is the same for the same seed.
 */
function noise(type: ElementType, isSigned: boolean, seed: number): Buffer {
  const { family } = ELEMENT_TYPES[type];
  const random = randomLcg(seed / PERIOD);
  const numbers = Float32Array.from({ length: PERIOD }, () =>
    isSigned ? (random() < 0.5 ? -1 : 1) * (0.01 + 0.09 * random()) : 0.5 + random() / 2,
  );
  const real = realTypeOf(type);
  if (ELEMENT_TYPES[real].family === 'float' && canPack(real)) {
    const round = (number: number): number => (type === 'float16' ? roundTo(type, number) : number);
    return pack(real, Float64Array.from(numbers, round));
  }
  if (family === 'bool') return Buffer.alloc(PERIOD);
  // No 8-bit float with these bits alone is NaN or infinite.
  const mask = family === 'float' ? 0x37 : 0xff;
  return Buffer.from(Array.from(numbers, () => Math.floor(random() * 256) & mask));
}
