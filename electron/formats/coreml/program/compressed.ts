// The dense values of the weights that `constexpr_` operations expand.
import { bufferSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import { ELEMENT_TYPES, type ElementType } from '../../../model/element-type';
import type { Value } from '../../../model/model';
import { blockIndexer, readNumbers, storedSize } from '../../../model/tensor/derived';
import { readPacked } from '../../../model/tensor/packed';
import { roundTo } from '../../../model/tensor/small-floats';
import { elementCount, tensorOrFault, type Tensor } from '../../../model/tensor/tensor';

type Given = ReadonlyMap<string, Tensor>;
type Reader = (start: number, count: number) => Float64Array;

/** A way to compress. Opening a model only asks for `method`; `reader` runs when values are wanted. */
interface Scheme {
  method(given: Given): string;
  reader(given: Given, shape: readonly number[]): Reader;
}

const SCHEMES = new Map<string, Scheme>([
  [
    'constexpr_cast',
    { method: (given) => `${need(given, 'source_val').elementType}`, reader: cast },
  ],
  [
    'constexpr_affine_dequantize',
    {
      method: (given) => `${need(given, 'quantized_data').elementType} with a scale`,
      reader: affine,
    },
  ],
  [
    'constexpr_blockwise_shift_scale',
    {
      method: (given) => `${need(given, 'data').elementType} with scales by block`,
      reader: blockwise,
    },
  ],
  [
    'constexpr_lut_to_dense',
    { method: (given) => `${paletteBits(given)}-bit palette`, reader: palette },
  ],
  ['constexpr_sparse_to_dense', { method: () => 'sparse with a mask', reader: sparse }],
]);

/** Undefined where the operator is unknown or its arguments are not all stored. */
export function expandedTensor(
  operator: string,
  { name, type }: Value,
  given: Given,
): Tensor | undefined {
  const scheme = SCHEMES.get(operator);
  if (!scheme || type?.kind !== 'tensor' || !type.shape || type.shape.includes(null))
    return undefined;
  const { elementType } = type;
  const shape = type.shape.map(Number);
  const parts = [...given.values()];
  const header = { name, elementType, shape, storage: `expanded by ${operator}` };

  return tensorOrFault(header, () => {
    const fault = parts.find((part) => part.fault)?.fault;
    if (fault) throw new InputError(fault);
    let reader: Reader | undefined;
    return {
      ...header,
      compression: { method: scheme.method(given), bytes: storedSize(parts) },
      read(start, count) {
        reader ??= scheme.reader(given, shape);
        return reader(start, count).map((number) => roundTo(elementType, number));
      },
    };
  });
}

function need(given: Given, parameter: string): Tensor {
  const tensor = given.get(parameter);
  if (!tensor) throw new InputError(`its ${parameter} is not a stored value`);
  return tensor;
}

function cast(given: Given): Reader {
  return (start, count) => readNumbers(need(given, 'source_val'), start, count);
}

/** Scale and zero point are each a scalar, or a vector along one axis. */
function affine(given: Given, shape: readonly number[]): Reader {
  const axis = (readNumbers(need(given, 'axis'))[0] + shape.length) % shape.length;
  const alongAxis = (tensor: Tensor): Tensor => ({
    ...tensor,
    shape: shape.map((_, each) => (each === axis ? elementCount(tensor.shape) : 1)),
  });
  const [scale, zeroPoint] = ['scale', 'zero_point'].map((name) => alongAxis(need(given, name)));
  return shiftAndScale(need(given, 'quantized_data'), zeroPoint, scale);
}

function blockwise(given: Given): Reader {
  return shiftAndScale(need(given, 'data'), given.get('offset'), need(given, 'scale'));
}

function shiftAndScale(data: Tensor, offset: Tensor | undefined, scale: Tensor): Reader {
  const lookUp = (table: Tensor): ((at: number) => number) => {
    const [entries, indexOf] = [readNumbers(table), blockIndexer(data.shape, table.shape)];
    return (at) => entries[indexOf(at)];
  };
  const [offsetAt, scaleAt] = [offset ? lookUp(offset) : () => 0, lookUp(scale)];
  return (start, count) =>
    readNumbers(data, start, count).map(
      (code, i) => (code - offsetAt(start + i)) * scaleAt(start + i),
    );
}

/** Before iOS 18 the palette is a plain list, and the indices are packed into a list of bytes. */
function paletteBits(given: Given): number {
  const { shape } = need(given, 'lut');
  return Math.log2(shape.at(shape.length === 1 ? 0 : -2) ?? 1);
}

function palette(given: Given, shape: readonly number[]): Reader {
  const [lut, indices] = [need(given, 'lut'), need(given, 'indices')];
  const entries = readNumbers(lut);
  if (lut.shape.length === 1) {
    const readCodes = bitsOf(indices, paletteBits(given));
    return (start, count) => readCodes(start, count).map((code) => entries[code]);
  }

  const [size, width] = lut.shape.slice(-2);
  const groupOf = blockIndexer(indices.shape, lut.shape.slice(0, -2));
  // Each index stands for `width` elements, which lie along one axis.
  const axis = width === 1 ? -1 : readNumbers(need(given, 'vector_axis'))[0];
  const stride = elementCount(shape.slice(((axis + shape.length) % shape.length) + 1));
  const rowOf = (at: number): number => Math.floor(at / (stride * width)) * stride;
  return (start, count) => {
    if (count === 0) return new Float64Array();
    const first = rowOf(start);
    const codes = readNumbers(indices, first, rowOf(start + count - 1) + stride - first);
    return Float64Array.from({ length: count }, (_, i) => {
      const index = rowOf(start + i) + ((start + i) % stride);
      const place = Math.floor((start + i) / stride) % width;
      return entries[(groupOf(index) * size + codes[index - first]) * width + place];
    });
  };
}

function sparse(given: Given): Reader {
  const [mask, values] = [need(given, 'mask'), need(given, 'nonzero_data')];
  const readMask: Reader =
    mask.elementType === 'uint8'
      ? bitsOf(mask, 1)
      : (start, count) => readNumbers(mask, start, count);
  const sum = (bits: Float64Array): number => bits.reduce((total, bit) => total + bit, 0);
  // An element's place among the values depends on all before it, so reading in order is cheapest.
  let [position, taken] = [0, 0];
  return (start, count) => {
    if (start < position) [position, taken] = [0, 0];
    taken += sum(readMask(position, start - position));
    const bits = readMask(start, count);
    const stored = readNumbers(values, taken, sum(bits));
    [position, taken] = [start + count, taken + stored.length];
    let next = 0;
    return bits.map((bit) => (bit ? stored[next++] : 0));
  };
}

/** Reads a list of bytes as the codes of `bits` bits that are packed into it. */
function bitsOf(bytes: Tensor, bits: number): Reader {
  const type = `uint${bits}` as ElementType;
  if (!(type in ELEMENT_TYPES) || bits > 8) throw new InputError('its palette has no usable size');
  return (start, count) => {
    // Eight codes fill a whole number of bytes.
    const firstByte = Math.floor(start / 8) * bits;
    const length = Math.ceil(((start + count) * bits) / 8) - firstByte;
    const packed = bufferSource(Uint8Array.from(readNumbers(bytes, firstByte, length)));
    return readPacked(packed, type, start % 8, count) as Float64Array;
  };
}
