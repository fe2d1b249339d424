// Integers that stand for real numbers: (code − zero point) × scale.
import { InputError } from '../../io/input-error';
import type { ElementType } from '../element-type';
import { realsOf } from './chunks';
import { readNumbers, storedSize } from './derived';
import { listedTensor } from './listed';
import { roundTo } from './small-floats';
import { elementCount, tensorOrError, type Tensor } from './tensor';

export interface Quantization {
  readonly scale: Tensor;
  /** Single numbers that the scales are multiplied by. */
  readonly factors?: readonly Tensor[];
  /** The zero point has as many entries as the scale, or one. */
  readonly zeroPoint?: Tensor;
  /** The axis that the scales run along, unless there is only one. It may count from the end. */
  readonly axis?: number;
  /** Each scale covers this many elements along the axis, and one place on every other. */
  readonly blockSize?: number;
  /** The result's type. Otherwise it has the scale's, where that is a float of 16 bits or more. */
  readonly elementType?: ElementType;
}

const WIDE_FLOATS: readonly ElementType[] = ['float16', 'bfloat16', 'float64'];

/** A weight may have millions of scales, which are not all read for a few elements. */
const MAX_READ_WITHOUT_TABLES = 32;

/** A scale or a zero point that a file gives as a plain number. */
export function scalarTensor(number: number): Tensor {
  return listedTensor({ name: '', elementType: 'float32', shape: [], storage: '' }, [number]);
}

/** The numbers that a tensor of codes stands for. */
export function dequantizedTensor(codes: Tensor, quantization: Quantization): Tensor {
  const { scale, factors = [], zeroPoint, axis = 0, blockSize } = quantization;
  const { name, shape } = codes;
  const elementType =
    quantization.elementType ?? WIDE_FLOATS.find((type) => type === scale.elementType) ?? 'float32';
  const along = axis < 0 ? axis + shape.length : axis;
  const isByChannel = !blockSize && elementCount(scale.shape) > 1;
  const byChannel = isByChannel ? 'scales by channel' : 'a scale';
  const header = {
    name,
    elementType,
    shape,
    storage: 'worked out from its codes and scales',
    channelAxis: isByChannel ? along : undefined,
    compression: {
      method: `${codes.elementType} with ${blockSize ? 'scales by block' : byChannel}`,
      bytes: storedSize(zeroPoint ? [codes, scale, zeroPoint] : [codes, scale]),
    },
  };

  return tensorOrError(header, () => {
    const error = [codes, scale, zeroPoint, ...factors].find((part) => part?.error)?.error;
    if (error) throw new InputError(error);
    const scaleIndex = indexer(shape, scale, along, blockSize);
    const zeroIndex = zeroPoint ? indexer(shape, zeroPoint, along, blockSize) : () => 0;
    let tables: { scales: Float64Array; zeros: ArrayLike<number> } | undefined;
    const realAt = (at: number): number => {
      const zero = zeroPoint ? readCodes(zeroPoint, zeroIndex(at), 1)[0] : 0;
      const [step] = readScales(scale, factors, scaleIndex(at), 1);
      return roundTo(elementType, (readCodes(codes, at, 1)[0] - zero) * step);
    };
    return {
      ...header,
      verify: codes.verify,
      read(start, count) {
        if (!tables && count <= MAX_READ_WITHOUT_TABLES) {
          return Float64Array.from({ length: count }, (_, i) => realAt(start + i));
        }
        tables ??= {
          scales: readScales(scale, factors),
          zeros: zeroPoint ? readCodes(zeroPoint) : [0],
        };
        const { scales, zeros } = tables;
        const numbers = readCodes(codes, start, count);
        for (let i = 0, at = start; i < count; i++, at++) {
          const real = (numbers[i] - zeros[zeroIndex(at)]) * scales[scaleIndex(at)];
          numbers[i] = roundTo(elementType, real);
        }
        return numbers;
      },
    };
  });
}

/** Zero points are often int64, and so are the biases of a model with 16-bit activations. */
function readCodes(tensor: Tensor, start = 0, count = elementCount(tensor.shape)): Float64Array {
  const isWide = tensor.elementType === 'int64' || tensor.elementType === 'uint64';
  return isWide ? realsOf(tensor, tensor.read(start, count)) : readNumbers(tensor, start, count);
}

function readScales(
  scale: Tensor,
  factors: readonly Tensor[],
  start?: number,
  count?: number,
): Float64Array {
  const factor = factors.reduce((product, each) => product * readNumbers(each)[0], 1);
  return readNumbers(scale, start, count).map((number) => number * factor);
}

/** Gives the entry of a table of scales or zero points that covers an element. */
function indexer(
  shape: readonly number[],
  table: Tensor,
  axis: number,
  blockSize: number | undefined,
): (offset: number) => number {
  const entries = elementCount(table.shape);
  if (entries === 1) return () => 0;

  const size = shape[axis];
  const inner = elementCount(shape.slice(axis + 1));
  const blocks = Math.ceil(size / (blockSize || 1));
  const needed = blockSize ? elementCount(shape.slice(0, axis)) * blocks * inner : size;
  if (entries !== needed) {
    throw new InputError(`its ${entries} scales or zero points do not fit its axis ${axis}`);
  }
  if (!blockSize) return (offset) => Math.floor(offset / inner) % size;
  return (offset) => {
    const line = Math.floor(offset / inner);
    const block = Math.floor(line / size) * blocks + Math.floor((line % size) / blockSize);
    return block * inner + (offset % inner);
  };
}
